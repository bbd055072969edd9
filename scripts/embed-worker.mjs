// Turns a package's `src/worker.ts` into text that the package carries. So starting a worker needs no file
// of Skua's, and survives any bundler. Base64 keeps tools that scan or rewrite source away from it.
import { rolldown } from 'rolldown';
import { rewriteImports } from './rewrite-imports.mjs';

/** Less for each worker to parse. Compressing would turn `const` into `let`, and function names appear in traces. */
const minify = { compress: false, mangle: { toplevel: false }, codegen: { removeWhitespace: true } };

const base64 = (text) => Buffer.from(text).toString('base64');

/** The constants to define: a backend uses `WORKER_URL`, and core uses `WORKER_FUNCTION`. */
export async function embedWorker(name, options) {
  const bundle = await rolldown({ ...options, input: 'src/worker.ts' });
  const [{ code }] = (await bundle.generate({ comments: false, minify })).output;
  const label = `//# sourceURL=${name}/worker.js`;
  return {
    WORKER_URL: JSON.stringify(`data:text/javascript;base64,${base64(code + label)}`),
    WORKER_FUNCTION: JSON.stringify(base64(asFunction(code))),
  };
}

/** A module that imports only from Node, as the function that core's `host/bootstrap.ts` calls. */
function asFunction(code) {
  const body = rewriteImports(code, (replace) => ({
    ExportNamedDeclaration: ({ start, end }) => replace(start, end, ''),
    ImportExpression: ({ start }) => replace(start, start, '$'),
  }));
  return `(async function ($require, $import, WORKER_ORDERS) { 'use strict'; ${body}})\n`;
}
