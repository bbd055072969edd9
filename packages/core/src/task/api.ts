import { getEnvironmentData } from 'node:worker_threads';
import { skuaError } from '../errors.js';
import { parallelFind } from '../parallel/find.js';
import { parallelFor } from '../parallel/for.js';
import { parallelMap } from '../parallel/map.js';
import { parallelReduce } from '../parallel/reduce.js';
import { parallelSort } from '../parallel/sort.js';
import { LAUNCH_KEY } from '../shared/messages.js';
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

type Api = typeof own;

const KEY = Symbol.for('skua.api');

function registered(): Api {
  const first = (Reflect.get(globalThis, KEY) ?? own) as Api;
  if (first.version === own.version) return first;
  throw skuaError(
    'ERR_SKUA_VERSION_MISMATCH',
    `Skua ${own.version} was loaded on a thread that runs Skua ${first.version}. Install one version for both the pool and its task module.`,
  );
}

function register(): Api {
  if (!(KEY in globalThis)) Object.defineProperty(globalThis, KEY, { value: own });
  return registered();
}

/** For a copy that `--import` or `--require` loads in a worker, before the worker's own has registered. */
function forward(): Api {
  const forwarders = Object.entries(own).map(([name, member]) => [
    name,
    typeof member === 'function'
      ? (...args: unknown[]) => Reflect.apply(Reflect.get(registered(), name), undefined, args)
      : member,
  ]);
  return Object.fromEntries(forwarders);
}

/**
 * The functions of one copy of Skua for the whole thread: in a worker its own, and elsewhere the first to load.
 * So a task module forks in parallel whichever copy a loader or bundler gave it.
 */
export const api = getEnvironmentData(LAUNCH_KEY) === undefined ? register() : forward();
