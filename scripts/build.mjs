// Builds the package in the working directory: one bundle per entry of its `exports`.
//
// A package's `src/worker.ts` is what its workers load. It is embedded as the `data:` URL `WORKER_URL`, so
// starting a worker needs no file of Skua's and survives any bundler.
//
// Rolldown keeps top-level `const`, which V8 compiles into the hot paths. Turning it into `var` slows forks.
import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { build } from 'rolldown';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const define = { SKUA_VERSION: JSON.stringify(manifest.version) };
const common = { platform: 'node', transform: { target: 'node20', define } };

if (existsSync('src/worker.ts')) {
  const { output } = await build({
    ...common,
    input: 'src/worker.ts',
    write: false,
    output: { comments: false },
  });
  const source = `${output[0].code}//# sourceURL=${manifest.name}/worker.js`;
  define.WORKER_URL = JSON.stringify(`data:text/javascript;base64,${Buffer.from(source).toString('base64')}`);
}

await build({
  ...common,
  input: Object.keys(manifest.exports).map((path) => `src/${path === '.' ? 'index' : path}.ts`),
  external: (id) => !id.startsWith('.') && !isAbsolute(id) && !id.startsWith('src/'),
  output: { dir: 'dist', chunkFileNames: 'chunks/[name].js' },
});
