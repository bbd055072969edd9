/**
 * What a worker starts on. A `data:` URL is the one kind of entry that works under any flags and in any
 * bundle, but Node copies and parses a URL many times over. So this one is short, and compiles the worker's
 * real code, which comes in the environment data.
 */
import { Buffer } from 'node:buffer';
import { LAUNCH_KEY, type WorkerSetup } from '../shared/messages.js';

declare const WORKER_FUNCTION: string;

let code: Uint8Array | undefined;

/** The environment data for one worker. */
export function launchData(setup: WorkerSetup): object {
  code ??= share(Buffer.from(WORKER_FUNCTION, 'base64'));
  return { setup, code };
}

/** So that no worker has a copy of the code besides the text that V8 keeps. */
function share(bytes: Uint8Array): Uint8Array {
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

// Removing the data keeps it from threads that a task starts.
const source = `
import { createRequire } from 'node:module';
const require = createRequire(process.execPath);
const { getEnvironmentData, setEnvironmentData } = require('node:worker_threads');
const { setup, code } = getEnvironmentData('${LAUNCH_KEY}');
setEnvironmentData('${LAUNCH_KEY}', undefined);
const text = require('node:buffer').Buffer.from(code.buffer).toString();
await require('node:vm').runInThisContext(text, '@skua/core/worker.js')(require, (url) => import(url), setup);
//# sourceURL=@skua/core/bootstrap.js`;

export const BOOTSTRAP_URL = `data:text/javascript;base64,${btoa(source)}`;
