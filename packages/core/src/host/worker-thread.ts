import { clearTimeout, setTimeout } from 'node:timers';
import { MessageChannel, type MessagePort, setEnvironmentData, Worker } from 'node:worker_threads';
import { skuaError } from '../errors.js';
import { threadOf } from '../shared/layout.js';
import {
  LAUNCH_KEY,
  type TaskInfo,
  type ToHost,
  type ToWorker,
  type WorkerSetup,
} from '../shared/messages.js';
import { drainPort } from '../shared/ports.js';
import { BOOTSTRAP_URL, launchData } from './bootstrap.js';
import type { PoolOptions } from './options.js';
import { outputOf } from './output.js';

/** Room for about 170,000 nested forks. A stack takes memory only as it is used. */
const STACK_SIZE_MB = 64;
/** How long a loading worker has to exit by itself. One that takes longer is stuck in the module's own code. */
const LOADING_GRACE_MS = 5000;

export interface WorkerEvents {
  loaded(worker: WorkerThread, tasks: TaskInfo[]): void;
  failed(worker: WorkerThread, record: number): void;
  exited(worker: WorkerThread, code: number): void;
}

/** One incarnation of a worker. */
export class WorkerThread {
  readonly tag: number;
  readonly index: number;
  state: 'loading' | 'running' | 'stopping' | 'dead' = 'loading';
  /** What it threw, or why it was ended. */
  failure: { readonly error: unknown } | undefined;
  /** The pool has ended it. */
  killed = false;
  readonly #worker: Worker;
  readonly #control: MessagePort;
  #activeAtStart = 0;
  #active = 0;
  #termination: NodeJS.Timeout | undefined;

  constructor(setup: WorkerSetup, options: PoolOptions, events: WorkerEvents) {
    this.tag = setup.tag;
    this.index = threadOf(setup.tag);
    this.#worker = launch(setup, options);
    const { port1, port2 } = new MessageChannel();
    this.#control = port1;
    this.#worker.postMessage(port2, [port2]);
    const receive = (message: ToHost) =>
      message.type === 'loaded' ? events.loaded(this, message.tasks) : events.failed(this, message.record);
    const fail = (error: unknown) => {
      this.failure ??= { error };
    };
    port1.on('message', receive).unref();
    this.#worker.on('error', fail).on('messageerror', fail);
    this.#worker.on('exit', (code) => {
      drainPort(port1, receive);
      port1.close();
      clearTimeout(this.#termination);
      events.exited(this, code);
      this.state = 'dead';
    });
  }

  /** Milliseconds for which its event loop has been active since it started to take work. */
  get activeTime(): number {
    if (this.state === 'running') {
      const active = this.#worker.performance.eventLoopUtilization().active - this.#activeAtStart;
      this.#active = Math.max(this.#active, active);
    }
    return this.#active;
  }

  /** For a worker that has exited. */
  flushOutput(): Promise<unknown> {
    return outputOf(this.#worker);
  }

  connect(tag: number, port: MessagePort): void {
    this.#control.postMessage({ type: 'peer', tag, port } satisfies ToWorker, [port]);
  }

  start(): void {
    this.state = 'running';
    this.#activeAtStart = this.#worker.performance.eventLoopUtilization().active;
    this.#control.postMessage({ type: 'start' } satisfies ToWorker);
    this.#worker.unref();
  }

  stop(): void {
    void this.activeTime;
    this.state = 'stopping';
    this.#control.postMessage({ type: 'stop' } satisfies ToWorker);
    this.#worker.ref();
  }

  kill(): void {
    void this.activeTime;
    this.killed = true;
    if (this.state !== 'loading') {
      void this.#worker.terminate();
      return;
    }
    // Terminating a thread inside Node's module loader can crash the process.
    this.#control.postMessage({ type: 'exit' } satisfies ToWorker);
    this.#termination ??= setTimeout(() => void this.#worker.terminate(), LOADING_GRACE_MS);
  }
}

/** The setup goes in the environment data, which leaves `workerData` to the user. */
function launch(setup: WorkerSetup, { workerData, env, execArgv, resourceLimits }: PoolOptions): Worker {
  setEnvironmentData(LAUNCH_KEY, launchData(setup));
  try {
    return new Worker(new URL(BOOTSTRAP_URL), {
      name: `skua ${threadOf(setup.tag)}`,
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
