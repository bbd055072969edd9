/**
 * What a worker starts on. A `data:` URL is the one kind of entry that works under any flags and in any
 * bundle, but Node copies and parses a URL many times over. So this one is short, and compiles the worker's
 * real code, which comes in the environment data.
 */
declare const WORKER_FUNCTION: string;

export const CODE_KEY = 'skua.code';
export const WORKER_CODE = WORKER_FUNCTION;

const source = `
import { createRequire } from 'node:module';
const require = createRequire(process.execPath);
const { getEnvironmentData, setEnvironmentData } = require('node:worker_threads');
const code = require('node:buffer').Buffer.from(getEnvironmentData('${CODE_KEY}'), 'base64').toString();
setEnvironmentData('${CODE_KEY}', undefined);
await require('node:vm').runInThisContext(code, '@skua/core/worker.js')(require, (url) => import(url));
//# sourceURL=@skua/core/bootstrap.js`;

export const BOOTSTRAP_URL = `data:text/javascript;base64,${btoa(source)}`;
