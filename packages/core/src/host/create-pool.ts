import { availableParallelism } from 'node:os';
import { skuaError } from '../errors.js';
import { now } from '../shared/clock.js';
import { MAX_WORKERS, REGION_BYTES } from '../shared/layout.js';
import type { Backend } from '../shared/queues.js';
import { Launch } from './launch.js';
import { locateModules } from './module-url.js';
import { checkOptions, POOL_RULES, type PoolOptions } from './options.js';
import type { Pool, UntypedTasks } from './pool-interface.js';

/** Starts workers on a task module, given as a URL, a `file:` string or an absolute path. */
export type CreatePool = <M = UntypedTasks>(module: URL | string, options?: PoolOptions) => Promise<Pool<M>>;

/**
 * The `createPool` of a backend. The rest of the host's code loads while the threads start, so a worker whose task
 * module imports a backend never loads it.
 */
export function poolFactory(backend: Backend): CreatePool {
  return async <M>(module: URL | string, given: PoolOptions = {}) => {
    checkOptions(given, POOL_RULES, 'createPool');
    const createdAt = now();
    const cores = availableParallelism();
    // By name, since a spread leaves out what is inherited.
    const { threads = Math.min(cores, MAX_WORKERS), concurrency, publish, trace, preload } = given;
    const options = { ...given, threads, concurrency, publish, trace };
    const modules = locateModules(module, preload);
    const buffer = reserveRegion();
    const launches: Launch[] = [];
    try {
      while (launches.length < threads) launches.push(new Launch(launches.length, options));
      const { openPool } = await import('./open-pool.js');
      const pool = await openPool({ backend, options, modules, buffer, launches, cores, createdAt });
      return pool as unknown as Pool<M>;
    } finally {
      for (const launch of launches) launch.dismiss();
    }
  };
}

/** Before any thread starts, since V8 aborts the process if a thread finds no address space. */
function reserveRegion(): SharedArrayBuffer {
  try {
    return new SharedArrayBuffer(REGION_BYTES);
  } catch (cause) {
    const message =
      'A pool needs 1 GiB of address space, and the system refused it. Close other pools, or raise ulimit -v.';
    throw skuaError('ERR_SKUA_LIMIT', message, { cause });
  }
}
