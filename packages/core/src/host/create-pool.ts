import { availableParallelism } from 'node:os';
import { now } from '../shared/clock.js';
import { MAX_WORKERS } from '../shared/layout.js';
import type { Backend } from '../shared/queues.js';
import { TraceRing } from '../shared/trace-ring.js';
import { Engine } from './engine.js';
import { locateModules } from './module-url.js';
import { checkOptions, POOL_RULES, type PoolOptions } from './options.js';
import { WorkerPool } from './pool.js';
import type { Pool, UntypedTasks } from './pool-interface.js';
import { Region } from './region.js';

/** Starts workers on a task module, given as a URL, a `file:` string or an absolute path. */
export type CreatePool = <M = UntypedTasks>(module: URL | string, options?: PoolOptions) => Promise<Pool<M>>;

/** The `createPool` of a backend. */
export function poolFactory(backend: Backend): CreatePool {
  return async <M>(module: URL | string, options: PoolOptions = {}) => {
    checkOptions(options, POOL_RULES, 'createPool');
    const createdAt = now();
    const cores = availableParallelism();
    const { threads = Math.min(cores, MAX_WORKERS), concurrency = 1 } = options;
    const modules = locateModules(module, options.preload);
    const region = new Region(backend, threads);
    const trace = options.trace ? TraceRing.allocate(threads) : undefined;
    const setup = {
      ...modules,
      region: region.buffer,
      queues: region.queues.shared,
      backendUrl: backend.workerUrl,
      eager: options.publish === 'eager',
      trace,
      threads,
      cores,
      concurrency,
    };
    const engine = new Engine(region, setup, { ...options });
    try {
      await engine.crew.start();
    } catch (error) {
      await engine.close({ force: true });
      throw error;
    }
    return new WorkerPool(
      backend.name,
      engine,
      engine.crew.tasks ?? [],
      trace,
      createdAt,
    ) as unknown as Pool<M>;
  };
}
