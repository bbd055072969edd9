/**
 * What a worker starts on. A `data:` URL is the one kind of entry that works under any flags and in any
 * bundle, but Node copies and parses a URL many times over. So this one is short, and compiles the worker's
 * real code, which comes in the environment data.
 */
import { Buffer } from 'node:buffer';

declare const WORKER_FUNCTION: string;

export const CODE_KEY = 'skua.code';
let code: Uint8Array | undefined;

/** In shared memory, so that no worker has a copy of it besides the text that V8 keeps. */
export function workerCode(): Uint8Array {
  if (code === undefined) {
    const bytes = Buffer.from(WORKER_FUNCTION, 'base64');
    code = new Uint8Array(new SharedArrayBuffer(bytes.length));
    code.set(bytes);
  }
  return code;
}

const source = `
import { createRequire } from 'node:module';
const require = createRequire(process.execPath);
const { getEnvironmentData, setEnvironmentData } = require('node:worker_threads');
const code = require('node:buffer').Buffer.from(getEnvironmentData('${CODE_KEY}').buffer).toString();
setEnvironmentData('${CODE_KEY}', undefined);
await require('node:vm').runInThisContext(code, '@skua/core/worker.js')(require, (url) => import(url));
//# sourceURL=@skua/core/bootstrap.js`;

export const BOOTSTRAP_URL = `data:text/javascript;base64,${btoa(source)}`;
