// Compiles each source file on its own, so that what is timed is the JavaScript that was written.
import { build } from 'esbuild';

await build({
  entryPoints: ['src/**/*.ts'],
  outdir: 'dist',
  platform: 'node',
  target: 'node20',
  format: 'esm',
});
