/** Opens each Node peer at its best documented settings, which `plan/contenders.ts` shows to the reader. */
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Piscina } from 'piscina';
import type { Caller, CallerOptions } from './caller.js';

/** How many calls a pipelined worker is sent at once: a whole burst. */
const PIPELINE_DEPTH = 1000;
const CLOSE_MS = 100;
const FLAT_TASKS = new URL('../tasks/flat.js', import.meta.url);

export type PiscinaCaller = Caller & { readonly pool: Piscina };

function fixedSize(threads: number, { module = FLAT_TASKS, concurrency = 1, pipelined }: CallerOptions) {
  const concurrentTasksPerWorker = pipelined ? PIPELINE_DEPTH : concurrency;
  return {
    options: { filename: module.href, minThreads: threads, maxThreads: threads, concurrentTasksPerWorker },
    settings:
      concurrentTasksPerWorker > 1 ? `concurrentTasksPerWorker: ${concurrentTasksPerWorker}` : undefined,
  };
}

async function piscina(threads: number, wanted: CallerOptions): Promise<PiscinaCaller> {
  const { Piscina, FixedQueue } = await import('piscina');
  const { options, settings } = fixedSize(threads, wanted);
  const pool = new Piscina({ ...options, atomics: 'sync', taskQueue: new FixedQueue(), recordTiming: false });
  return { pool, settings, call: (name, value) => pool.run(value, { name }), close: () => pool.destroy() };
}

async function tinypool(threads: number, wanted: CallerOptions): Promise<Caller> {
  const { Tinypool } = await import('tinypool');
  const { options, settings } = fixedSize(threads, wanted);
  const pool = new Tinypool({ ...options, useAtomics: true });
  return { settings, call: (name, value) => pool.run(value, { name }), close: () => pool.destroy() };
}

async function poolifier(threads: number, wanted: CallerOptions): Promise<Caller> {
  const { FixedThreadPool } = await import('poolifier');
  const { module = FLAT_TASKS, concurrency = 1, pipelined } = wanted;
  const pool = new FixedThreadPool(threads, workerFile('poolifier'), {
    workerOptions: { workerData: module.href },
    enableEvents: false,
    ...(!pipelined && {
      enableTasksQueue: true,
      tasksQueueOptions: { concurrency },
      workerChoiceStrategy: 'LEAST_USED',
    }),
  });
  while (!pool.info.ready) await sleep(1);
  return {
    settings: pipelined
      ? 'no task queue, round robin'
      : `task queues with stealing, least used worker, concurrency: ${concurrency}`,
    call: <Result>(name: string, value: unknown) => pool.execute(value, name) as Promise<Result>,
    // destroy() never settles if a worker exits before poolifier has begun to listen for that.
    close: () => Promise.race([pool.destroy(), sleep(CLOSE_MS)]),
  };
}

async function workerpool(threads: number, { module = FLAT_TASKS }: CallerOptions): Promise<Caller> {
  const { default: library } = await import('workerpool');
  const pool = library.pool(workerFile('workerpool'), {
    minWorkers: threads,
    maxWorkers: threads,
    workerType: 'thread',
    workerThreadOpts: { workerData: module.href },
  });
  // workerpool has a promise class of its own.
  return {
    call: (name, value) => Promise.resolve(pool.exec(name, [value])),
    close: async () => pool.terminate(),
  };
}

function workerFile(peer: string): string {
  return fileURLToPath(new URL(`./${peer}-worker.js`, import.meta.url));
}

export const peers = { piscina, tinypool, poolifier, workerpool };
