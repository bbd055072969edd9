import { skuaError } from '../errors.js';
import { parallelFind } from '../parallel/find.js';
import { parallelFor } from '../parallel/for.js';
import { parallelMap } from '../parallel/map.js';
import { parallelReduce } from '../parallel/reduce.js';
import { parallelSort } from '../parallel/sort.js';
import { currentTask, onShutdown, spawn, yieldNow } from './async.js';
import { cancel, fork, join } from './fork-join.js';
import { thread } from './frames.js';
import { sharedArray, takeTransfers, transfer } from './memory.js';
import { sequentialScheduler } from './sequential.js';

declare const SKUA_VERSION: string;

thread.scheduler = sequentialScheduler();

const own = {
  version: SKUA_VERSION,
  cancel,
  currentTask,
  fork,
  join,
  onShutdown,
  parallelFind,
  parallelFor,
  parallelMap,
  parallelReduce,
  parallelSort,
  sharedArray,
  spawn,
  takeTransfers,
  transfer,
  yieldNow,
};

const KEY = Symbol.for('skua.api');
if (!(KEY in globalThis)) Object.defineProperty(globalThis, KEY, { value: own });

/**
 * The functions of the first copy of Skua that this thread loaded. In a worker that is the worker's own, so
 * a task module forks in parallel whichever copy a loader or bundler gave it.
 */
export const api = Reflect.get(globalThis, KEY) as typeof own;

if (api.version !== own.version) {
  throw skuaError(
    'ERR_SKUA_VERSION_MISMATCH',
    `Skua ${own.version} was loaded on a thread that already runs Skua ${api.version}. Install one version for both the pool and its task module.`,
  );
}
