// Builds the package in the working directory: ESM, CommonJS and declarations for each entry of its `exports`.
//
// Rolldown keeps top-level `const`, which V8 compiles into the hot paths. Turning it into `var` slows forks.
// It also turns each enum member and imported constant into a literal, so that V8 inlines more.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { rolldown } from 'rolldown';
import { bundlesOf } from './bundles.mjs';
import { emit, entriesOf } from './dist.mjs';
import { embedWorker } from './embed-worker.mjs';
import { withoutFacades } from './rewrite-imports.mjs';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const define = { SKUA_VERSION: JSON.stringify(manifest.version) };
const common = {
  platform: 'node',
  optimization: { inlineConst: { mode: 'all', pass: 3 } },
  transform: { target: 'node20', define },
};

const workerConstants = existsSync('src/worker.ts') ? await embedWorker(manifest.name, common) : () => ({});

/** Less to parse. Lines, and the names of functions and public methods, are kept for stack traces. */
const SHORT_NAMES = { compress: false, mangle: { toplevel: false }, codegen: { removeWhitespace: false } };

for (const { format, extension, folder, startsPools, ...options } of bundlesOf(entriesOf(manifest))) {
  // Base64 keeps tools that scan or rewrite source away from the worker's code. Plain text loads sooner.
  const constants = {
    ...define,
    ...workerConstants(startsPools ? 'utf8' : 'base64'),
    WORKER_ORDERS: 'undefined',
  };
  const library = await rolldown({
    ...common,
    ...options,
    transform: { ...common.transform, define: constants },
    makeAbsoluteExternalsRelative: false,
    // What a chunk shares with its entry stays in the entry's file.
    preserveEntrySignatures: folder === 'dist' ? 'allow-extension' : 'strict',
  });
  const { output } = await library.generate({
    format,
    strict: true,
    ...(startsPools && { minify: SHORT_NAMES }),
    // A getter would slow each fork of a CommonJS module.
    externalLiveBindings: false,
    // Less to parse at start-up. The declarations keep the comments that editors show.
    comments: { legal: true, annotation: true, jsdoc: false },
    entryFileNames: `[name].${extension}`,
    chunkFileNames: `chunks/[name].${extension}`,
  });
  for (const { fileName, code } of output)
    emit(`${folder}/${fileName}`, startsPools ? withoutFacades(code) : code);
}

const { status } = spawnSync('tsc', { shell: true, stdio: 'inherit' });

// TypeScript tells CommonJS declarations by their extension.
for (const source of readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'))) {
  const stem = `dist/${source.slice(0, -'.ts'.length)}`;
  const declarations = readFileSync(`${stem}.d.ts`, 'utf8');
  emit(`${stem}.d.cts`, declarations.replace(/((?:from |import ?\(?)["']\.[^"']*)\.js\b/g, '$1.cjs'));
}

emit('LICENSE', readFileSync('../../LICENSE', 'utf8'));
process.exitCode = status ?? 1;
