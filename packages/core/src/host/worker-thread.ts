import { clearTimeout, setTimeout } from 'node:timers';
import { MessageChannel, type MessagePort, type Worker } from 'node:worker_threads';
import { threadOf } from '../shared/layout.js';
import type { TaskInfo, ToHost, ToWorker, WorkerSetup } from '../shared/messages.js';
import { drainPort } from '../shared/ports.js';
import type { Launch } from './launch.js';
import { outputOf } from './output.js';
import { workerCode } from './worker-code.js';

/** How long a loading worker has to exit by itself. One that takes longer is stuck in the module's own code. */
const LOADING_GRACE_MS = 5000;

export interface WorkerEvents {
  loaded(worker: WorkerThread, tasks: TaskInfo[]): void;
  failed(worker: WorkerThread, record: number): void;
  exited(worker: WorkerThread, code: number): void;
}

/** Deno 2.9 has no such method. */
const activeTimeOf = ({ performance }: Worker) => performance.eventLoopUtilization?.().active ?? 0;

/** One incarnation of a worker. */
export class WorkerThread {
  readonly tag: number;
  readonly index: number;
  state: 'loading' | 'running' | 'stopping' | 'dead' = 'loading';
  /** The pool has ended it. */
  killed = false;
  readonly #launch: Launch;
  readonly #worker: Worker;
  readonly #control: MessagePort;
  #activeAtStart = 0;
  #active = 0;
  #termination: NodeJS.Timeout | undefined;

  constructor(setup: WorkerSetup, launch: Launch, events: WorkerEvents) {
    this.tag = setup.tag;
    this.index = threadOf(setup.tag);
    this.#launch = launch;
    this.#worker = launch.worker;
    const { port1, port2 } = new MessageChannel();
    this.#control = port1;
    launch.order({ setup, control: port2, ...workerCode(setup.threads) });
    const receive = (message: ToHost) =>
      message.type === 'loaded' ? events.loaded(this, message.tasks) : events.failed(this, message.record);
    port1.on('message', receive).unref();
    void launch.exited.then((code) => {
      drainPort(port1, receive);
      port1.close();
      clearTimeout(this.#termination);
      events.exited(this, code);
      this.state = 'dead';
    });
  }

  get failure(): Launch['failure'] {
    return this.#launch.failure;
  }

  fail(error: unknown): void {
    this.#launch.fail(error);
  }

  /** Milliseconds for which its event loop has been active since it started to take work. */
  get activeTime(): number {
    if (this.state === 'running') {
      const active = activeTimeOf(this.#worker) - this.#activeAtStart;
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
    this.#activeAtStart = activeTimeOf(this.#worker);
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
