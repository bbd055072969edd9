import type { CallOptions, CloseOptions, MapOptions, Pool } from '@skua/core';
import {
  CLOSE_RULES,
  callRules,
  checkOptions,
  type Encoded,
  encodeArguments,
  encodeEach,
  POOL_RULES,
  skuaError,
} from '@skua/core/values';
import { Queue, QueueEvents, type QueueOptions } from 'bullmq';
import { Calls } from './calls.js';
import { type JobData, pack } from './job-data.js';
import { onAbort } from './on-abort.js';
import { checkTarget, untilReady } from './ready.js';

/** BullMQ's options for the queue, `defaultJobOptions` among them, and these. */
export interface ConnectOptions extends QueueOptions {
  /** How many items of a `map` go in one job. By default a map makes 64 jobs, or more to keep each to 1,024 items. */
  readonly batchSize?: number;
  /** Hears of trouble with Redis that fails no call, such as a lost connection. By default it is logged. */
  readonly onError?: (error: Error) => void;
}

/** The part of a pool that makes sense across machines. */
export type RemotePool<Module> = Pick<
  Pool<Module>,
  'run' | 'tasks' | 'map' | 'close' | typeof Symbol.asyncDispose
>;

// A call cannot choose its machine, so it cannot choose a worker.
const { worker: _runWorker, ...RUN_RULES } = callRules(1).run;
const { worker: _mapWorker, ...MAP_RULES } = callRules(1).map;
const CONNECT_RULES = {
  batchSize: ['a positive integer', (value: unknown) => Number.isInteger(value) && Number(value) > 0],
  onError: POOL_RULES.onError,
} as const;

const BATCHES = 64;
const MAX_BATCH_SIZE = 1024;

/** Resolves once Redis answers. Calls wait in the queue until some machine serves it. */
export async function connect<Module>(queue: string, options: ConnectOptions): Promise<RemotePool<Module>> {
  checkTarget('connect', queue, options);
  const { batchSize, onError = console.error, ...queueOptions } = options;
  checkOptions({ batchSize, onError }, CONNECT_RULES, 'connect');
  const jobs = new Queue<JobData>(queue, queueOptions);
  // Starting from "now" would miss a call that ends before the first read.
  const events = new QueueEvents(queue, { ...queueOptions, lastEventId: '0' });
  const disconnect = () => Promise.all([hangUp(jobs), hangUp(events)]);
  await untilReady(queue, [jobs, events], disconnect);
  jobs.on('error', onError);
  events.on('error', onError);
  return new Client(new Calls(jobs, events, onError), batchSize, disconnect) as unknown as RemotePool<Module>;
}

/** BullMQ's `close` alone never ends while Redis is out of reach. */
async function hangUp(connection: Queue<JobData> | QueueEvents): Promise<void> {
  const closed = connection.getBackend().close(true);
  connection.close().catch(() => {});
  await closed;
}

class Client {
  /** The module is on other machines, so any name may be a task. Not `then`, which would make this a promise. */
  readonly tasks = new Proxy(
    {},
    {
      get: (_, name) =>
        typeof name === 'string' && name !== 'then'
          ? (...args: unknown[]) => this.run(name, args)
          : undefined,
    },
  );
  readonly #calls: Calls;
  readonly #batchSize: number | undefined;
  readonly #disconnect: () => Promise<unknown>;
  #closed: Promise<void> | undefined;

  constructor(calls: Calls, batchSize: number | undefined, disconnect: () => Promise<unknown>) {
    this.#calls = calls;
    this.#batchSize = batchSize;
    this.#disconnect = disconnect;
  }

  async run(name: string, args: readonly unknown[], options: CallOptions = {}): Promise<unknown> {
    checkOptions(options, RUN_RULES, 'a remote run', name);
    this.#admit(name, options.signal);
    if (!Array.isArray(args)) throw invalidArgument(`The arguments of '${name}' must be an array.`);
    const { signal, timeout, priority } = options;
    return this.#calls.submit(
      name,
      { args: packFor(name, () => encodeArguments(args)), timeout, priority },
      signal,
    );
  }

  async map(name: string, source: Iterable<unknown>, options: MapOptions = {}): Promise<unknown[]> {
    checkOptions(options, MAP_RULES, 'a remote map', name);
    this.#admit(name, options.signal);
    if (typeof source?.[Symbol.iterator] !== 'function')
      throw invalidArgument(`The items for '${name}' must be iterable.`);
    const { signal, timeout, priority, onProgress } = options;
    const items = [...source];
    const size = this.#batchSize ?? Math.min(MAX_BATCH_SIZE, Math.ceil(items.length / BATCHES));
    const args = packFor(name, () => encodeArguments(options.args ?? []));
    const batches: string[] = [];
    for (let start = 0; start < items.length; start += size) {
      batches.push(packFor(name, () => encodeEach(items, start, Math.min(items.length, start + size))));
    }

    const rest = new AbortController();
    const unwatch = onAbort(signal, (reason) => rest.abort(reason));
    let done = 0;
    const runBatch = async (batch: string) => {
      const results = (await this.#calls.submit(
        name,
        { args, items: batch, timeout, priority },
        rest.signal,
      )) as unknown[];
      done += results.length;
      onProgress?.(done, items.length);
      return results;
    };
    try {
      return (await Promise.all(batches.map(runBatch))).flat();
    } finally {
      unwatch();
      rest.abort();
    }
  }

  async close(options: CloseOptions = {}): Promise<void> {
    checkOptions(options, CLOSE_RULES, 'close');
    const force = () =>
      this.#calls.abandonAll(
        skuaError('ERR_SKUA_CLOSED', 'The client was closed before this call ended. The task may still run.'),
      );
    if (options.force) force();
    const timer = Number.isFinite(options.timeout) ? setTimeout(force, options.timeout) : undefined;
    this.#closed ??= this.#calls.drain().then(async () => {
      await this.#disconnect();
    });
    await this.#closed.finally(() => clearTimeout(timer));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #admit(name: string, signal: AbortSignal | undefined): void {
    if (typeof name !== 'string')
      throw invalidArgument(`A task's name must be a string, not a ${typeof name}.`);
    if (this.#closed !== undefined) {
      throw skuaError('ERR_SKUA_CLOSED', `Cannot call '${name}': the client is closed. Connect again.`);
    }
    signal?.throwIfAborted();
  }
}

function invalidArgument(message: string): Error {
  return skuaError('ERR_SKUA_INVALID_ARGUMENT', message);
}

/** Adds the task's name to a refusal. */
function packFor(name: string, encode: () => Encoded): string {
  try {
    return pack(encode());
  } catch (error) {
    if (!(error instanceof Error) || Reflect.get(error, 'code') !== 'ERR_SKUA_NOT_COPYABLE') throw error;
    throw skuaError('ERR_SKUA_NOT_COPYABLE', `Cannot call '${name}'. ${error.message}`);
  }
}
