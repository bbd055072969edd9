// Builds the package in the working directory: one bundle per entry of its `exports`.
//
// A package's `src/worker.ts` is what its workers load. It is embedded as the `data:` URL `WORKER_URL`, so
// starting a worker needs no file of Skua's and survives any bundler.
import { existsSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const common = { bundle: true, platform: 'node', target: 'node20', format: 'esm' };
const define = { SKUA_VERSION: JSON.stringify(manifest.version) };

if (existsSync('src/worker.ts')) {
  const { outputFiles } = await build({ ...common, define, entryPoints: ['src/worker.ts'], write: false });
  const source = `${outputFiles[0].text}//# sourceURL=${manifest.name}/worker.js`;
  define.WORKER_URL = JSON.stringify(
    `data:text/javascript;base64,${btoa(unescape(encodeURIComponent(source)))}`,
  );
}

await build({
  ...common,
  define,
  entryPoints: Object.keys(manifest.exports).map((path) => `src/${path === '.' ? 'index' : path}.ts`),
  packages: 'external',
  splitting: true,
  outdir: 'dist',
});
