/**
 * Starts a worker's thread. It needs nothing of the pool until Node has booted it, so the pool can be built meanwhile.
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
  #ordered = false;

  constructor(index: number, options: PoolOptions) {
    this.worker = startThread(index, options).on('error', this.fail).on('messageerror', this.fail);
    this.exited = new Promise((resolve) => this.worker.on('exit', resolve));
  }

  /** The first cause is the one that counts. */
  readonly fail = (error: unknown): void => {
    this.failure ??= { error };
  };

  order(orders: Orders): void {
    this.worker.postMessage(orders, [orders.control]);
    this.#ordered = true;
  }

  /** Lets the thread end, unless it has had its orders. */
  dismiss(): void {
    if (!this.#ordered) this.worker.postMessage(undefined);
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
