/**
 * Starts a worker's thread, which takes Node 20 ms or more. The thread needs nothing of the pool until then, so
 * this file is all that has to be loaded first.
 */
import { setEnvironmentData, Worker } from 'node:worker_threads';
import { skuaError } from '../errors.js';
import { LAUNCH_KEY, type Orders } from '../shared/messages.js';
import { BOOTSTRAP_URL } from './bootstrap.js';
import type { PoolOptions } from './options.js';

/** Room for about 170,000 nested forks. A stack takes memory only as it is used. */
const STACK_SIZE_MB = 64;

/** A thread that waits for its orders. It can fail before anyone watches it, so it remembers how. */
export class Launch {
  readonly worker: Worker;
  readonly exited: Promise<number>;
  /** What it threw, or why it was ended. */
  failure: { readonly error: unknown } | undefined;

  constructor(index: number, options: PoolOptions) {
    const fail = (error: unknown) => {
      this.failure ??= { error };
    };
    this.worker = startThread(index, options).on('error', fail).on('messageerror', fail);
    this.exited = new Promise((resolve) => this.worker.on('exit', resolve));
  }

  /** Once, or else `dismiss`. */
  order(orders: Orders): void {
    this.worker.postMessage(orders, [orders.control]);
  }

  /** With no orders, the thread ends by itself. */
  dismiss(): void {
    this.worker.postMessage(undefined);
  }
}

function startThread(index: number, { workerData, env, execArgv, resourceLimits }: PoolOptions): Worker {
  setEnvironmentData(LAUNCH_KEY, true);
  try {
    return new Worker(new URL(BOOTSTRAP_URL), {
      name: `skua ${index}`,
      workerData,
      env,
      execArgv: execArgv && [...execArgv],
      resourceLimits: { stackSizeMb: STACK_SIZE_MB, ...resourceLimits },
    });
  } catch (cause) {
    const message = `Node refused the workerData, env, execArgv or resourceLimits: ${(cause as Error).message}`;
    throw skuaError('ERR_SKUA_INVALID_OPTION', message, { cause });
  } finally {
    setEnvironmentData(LAUNCH_KEY, undefined as never);
  }
}
