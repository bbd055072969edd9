// Turns a package's `src/worker.ts` into text that the package carries. So starting a worker needs no file
// of Skua's, and survives any bundler.
import { rolldown } from 'rolldown';
import { rewriteImports } from './rewrite-imports.mjs';

/** Less for each worker to parse. Compressing would turn `const` into `let`, and function names appear in traces. */
const minify = { compress: false, mangle: { toplevel: false }, codegen: { removeWhitespace: true } };

const encode = (text, encoding) => Buffer.from(text).toString(encoding);

/** Gives the constants to define, for an encoding of core's code. A backend uses only `WORKER_URL`. */
export async function embedWorker(name, options) {
  const bundle = await rolldown({ ...options, input: 'src/worker.ts' });
  const [{ code }] = (await bundle.generate({ comments: false, minify })).output;
  const label = `//# sourceURL=${name}/worker.js`;
  return (encoding) => ({
    WORKER_URL: JSON.stringify(`data:text/javascript;base64,${encode(code + label, 'base64')}`),
    WORKER_FUNCTION: JSON.stringify(encode(asFunction(code), encoding)),
    WORKER_ENCODING: JSON.stringify(encoding),
  });
}

/** A module that imports only from Node, as the function that core's `host/bootstrap.ts` calls. */
function asFunction(code) {
  const body = rewriteImports(code, (replace) => ({
    ExportNamedDeclaration: ({ start, end }) => replace(start, end, ''),
    ImportExpression: ({ start }) => replace(start, start, '$'),
  }));
  return `(async function ($require, $import, WORKER_ORDERS) { 'use strict'; ${body}})\n`;
}
