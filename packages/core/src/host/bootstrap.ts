/**
 * What a worker starts on. A `data:` URL is the one kind of entry that works under any flags and in any
 * bundle, but Node copies and parses a URL many times over. So this one is short, and compiles the worker's
 * real code, which comes with its orders.
 *
 * Loading V8's code cache is quicker than compiling. So the first worker to get here makes one, and the others use it.
 */
import { LAUNCH_KEY } from '../shared/messages.js';

/** The values of `CodeCache.size` that are not sizes. */
enum Cache {
  EMPTY = 0,
  BEING_MADE = -1,
  TOO_LARGE = -2,
}

/** The worker that is making the cache may have been ended. */
const PATIENCE_MS = 10;

// Before Node 20.16 there is no `getBuiltinModule`, which is the quicker way.
const source = `
const require = process.getBuiltinModule ?? (await import('node:module')).createRequire(process.execPath);
const { parentPort, setEnvironmentData } = require('node:worker_threads');
setEnvironmentData('${LAUNCH_KEY}', undefined);

function compile({ code, cache }) {
  const text = require('node:buffer').Buffer.from(code).toString();
  const { Script } = require('node:vm');
  const filename = '@skua/core/worker.js';
  if (cache === undefined) return new Script(text, { filename });
  const { size, bytes } = cache;
  if (Atomics.compareExchange(size, 0, ${Cache.EMPTY}, ${Cache.BEING_MADE}) !== ${Cache.EMPTY}) {
    Atomics.wait(size, 0, ${Cache.BEING_MADE}, ${PATIENCE_MS});
    const length = Atomics.load(size, 0);
    return new Script(text, { filename, cachedData: length > 0 ? bytes.subarray(0, length) : undefined });
  }
  const script = new Script(text, { filename });
  const made = script.createCachedData();
  const fits = made.length <= bytes.length;
  if (fits) bytes.set(made);
  Atomics.store(size, 0, fits ? made.length : ${Cache.TOO_LARGE});
  Atomics.notify(size, 0);
  return script;
}

const orders = await new Promise((resolve) => parentPort.once('message', resolve));
if (orders !== undefined) await compile(orders).runInThisContext()(require, (url) => import(url), orders);
//# sourceURL=@skua/core/bootstrap.js`;

export const BOOTSTRAP_URL = `data:text/javascript;base64,${btoa(source)}`;
