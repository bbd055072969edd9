import type { Modules } from '../shared/modules.js';
import type { Backend } from '../shared/queues.js';
import { TraceRing } from '../shared/trace-ring.js';
import { Engine } from './engine.js';
import type { Launch } from './launch.js';
import type { PoolOptions } from './options.js';
import { WorkerPool } from './pool.js';
import { Region } from './region.js';

interface Parts {
  readonly backend: Backend;
  readonly options: PoolOptions & { readonly threads: number };
  readonly modules: Modules;
  readonly buffer: SharedArrayBuffer;
  /** One for each worker, in order. */
  readonly launches: readonly Launch[];
  readonly cores: number;
  readonly createdAt: number;
}

/** Builds a pool around threads that are starting, and resolves when they have loaded the module. */
export async function openPool(parts: Parts): Promise<WorkerPool> {
  const { backend, options, modules, buffer, launches, cores, createdAt } = parts;
  const { threads, concurrency = 1 } = options;
  const region = new Region(buffer, backend, threads);
  const trace = options.trace ? TraceRing.allocate(threads) : undefined;
  const setup = {
    ...modules,
    region: buffer,
    queues: region.queues.shared,
    backendUrl: backend.workerUrl,
    eager: options.publish === 'eager',
    trace,
    threads,
    cores,
    concurrency,
  };
  const engine = new Engine(region, setup, options);
  try {
    await engine.crew.start(launches);
  } catch (error) {
    await engine.close({ force: true });
    throw error;
  }
  return new WorkerPool(backend.name, engine, engine.crew.tasks ?? [], trace, createdAt);
}
