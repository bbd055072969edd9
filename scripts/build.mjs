// Builds the package in the working directory: ESM, CommonJS and declarations for each entry of its `exports`.
//
// Rolldown keeps top-level `const`, which V8 compiles into the hot paths. Turning it into `var` slows forks.
// It also turns each enum member and imported constant into a literal, so that V8 inlines more.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { rolldown } from 'rolldown';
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

if (existsSync('src/worker.ts')) Object.assign(define, await embedWorker(manifest.name, common));
define.WORKER_ORDERS = 'undefined';

// Each file costs half a millisecond to load, in every worker too. So entries share none, except for the two of
// core that have state in common.
const entries = entriesOf(manifest).map((name) => `src/${name}.ts`);
const together = entries.filter((path) => /\/(index|backend)\.ts$/.test(path));
const bundles = [together, ...entries.filter((path) => !together.includes(path))];

/**
 * Bundlers get this twin of an entry that imports on demand, through the `module` condition. They would otherwise
 * make a second file, and Rollup could not make one file of an application with a top-level `await`.
 */
function emitStaticTwin({ isEntry, name, code, dynamicImports }) {
  if (!isEntry || dynamicImports.length === 0) return;
  const makeStatic = (text, chunk, index) =>
    `import * as chunk${index} from "./${chunk}";\n${text.replaceAll(`import("./${chunk}")`, `chunk${index}`)}`;
  emit(`dist/${name}.static.js`, dynamicImports.reduce(makeStatic, code));
}

for (const input of bundles) {
  const startsPools = input === together && existsSync('src/worker.ts');
  const library = await rolldown({
    ...common,
    input,
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && !id.startsWith('src/'),
  });
  for (const [format, extension] of Object.entries({ esm: 'js', cjs: 'cjs' })) {
    const name = `[name].${extension}`;
    const { output } = await library.generate({
      format,
      strict: true,
      codeSplitting: { groups: [{ name: 'shared', minShareCount: 2 }] },
      // Less to parse at start-up. The declarations keep the comments that editors show.
      comments: { legal: true, annotation: true, jsdoc: false },
      entryFileNames: name,
      chunkFileNames: `chunks/${name}`,
    });
    const finish = format === 'esm' && startsPools ? withoutFacades : (code) => code;
    for (const { fileName, code } of output) emit(`dist/${fileName}`, finish(code));
    if (format === 'esm') output.forEach(emitStaticTwin);
  }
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
