import { clearTimeout, setTimeout } from 'node:timers';
import { type SkuaError, skuaError } from '../errors.js';
import type { WorkerSetup } from '../shared/messages.js';
import { addPressure } from '../shared/pressure.js';
import { holderOf, Queue, Status, statusOf } from '../shared/records.js';
import { Crew } from './crew.js';
import { Dispatcher } from './dispatcher.js';
import { Enforcer, holdings } from './enforcer.js';
import type { CloseOptions, PoolOptions } from './options.js';
import { Recovery } from './recovery.js';
import type { Region } from './region.js';
import { Signals } from './signals.js';

const DEFAULT_KILL_AFTER = 1000;
/** How long a forced close waits for shutdown hooks, and for a module that is loading. */
const FORCE_GRACE_MS = 1000;
const ROOM_POLL_MS = 20;
/** Roughly what a closed pool's region is worth to the garbage collector. */
const REGION_WEIGHT = 16 * 2 ** 20;

/** A map or stream: work that the pool has accepted, and that makes calls as it goes. */
export interface Job {
  readonly name: string;
  abort(reason: unknown): void;
}

/** Holds the parts of a running pool together, and closes it. */
export class Engine {
  readonly region: Region;
  readonly dispatcher: Dispatcher;
  readonly crew: Crew;
  /** The total of the workers' slots. */
  readonly slots: number;
  readonly jobSignals = new Signals<Job>((job, reason) => job.abort(reason));
  /** Defined from the first `close` on. */
  closed: Promise<void> | undefined;
  readonly #jobs = new Set<Job>();
  readonly #waitingForRoom = new Set<() => void>();
  #roomTimer: NodeJS.Timeout | undefined;
  #onQuiet: (() => void) | undefined;
  #forced = false;
  #onForced = () => {};
  readonly #whenForced = new Promise<void>((resolve) => {
    this.#onForced = resolve;
  });
  #over = false;
  readonly #timers: NodeJS.Timeout[] = [];

  constructor(region: Region, setup: Omit<WorkerSetup, 'tag'>, options: PoolOptions) {
    const { maxQueue = Infinity, killAfter = DEFAULT_KILL_AFTER, onError = warn } = options;
    const enforcer = new Enforcer(region, killAfter, () => this.crew.workers);
    this.region = region;
    this.slots = region.threads * setup.concurrency;
    this.dispatcher = new Dispatcher(region, this.slots + maxQueue, {
      cancelled: (call) => enforcer.watch(call),
      progressed: () => this.#progressed(),
    });
    const recovery = new Recovery(region, this.dispatcher);
    this.crew = new Crew(region, setup, options, {
      died: (worker, describe) => {
        const burial = recovery.bury(worker.tag, describe);
        if (!burial.repaired) this.#collapse(describe);
        return burial;
      },
      vacated: (index, error) => this.#strand(index, error),
      // A handler that throws must not interrupt recovery.
      report: (error) => queueMicrotask(() => onError(error)),
    });
  }

  /** It is open, has all its workers, and has room for a call. */
  isReady(): boolean {
    return this.closed === undefined && this.crew.vacancies === 0 && this.dispatcher.hasRoom();
  }

  addJob(job: Job): void {
    this.#jobs.add(job);
  }

  removeJob(job: Job): void {
    this.#jobs.delete(job);
    this.#progressed();
  }

  /** Calls back once, when the queue may have room. */
  whenRoom(callback: () => void): void {
    this.#waitingForRoom.add(callback);
    // The room may be taken by cancelled calls, which keep no process alive.
    this.#roomTimer ??= setTimeout(() => {
      this.#roomTimer = undefined;
      this.#progressed();
    }, ROOM_POLL_MS);
  }

  close({ force = false, timeout = Infinity }: CloseOptions): Promise<void> {
    this.closed ??= this.#shutDown();
    if (this.#over) return this.closed;
    if (force) this.#force(closedEarly);
    else if (timeout !== Infinity) this.#timers.push(setTimeout(() => this.#force(closedEarly), timeout));
    return this.closed;
  }

  async #shutDown(): Promise<void> {
    // If the process has nothing else to do, nobody is ever going to read the streams that are still open.
    const giveUp = () => this.#force(closedEarly);
    process.setMaxListeners(process.getMaxListeners() && process.getMaxListeners() + 1);
    process.on('beforeExit', giveUp);
    await new Promise<void>((resolve) => {
      this.#onQuiet = resolve;
      this.#progressed();
    });
    this.#onQuiet = undefined;
    process.off('beforeExit', giveUp);
    process.setMaxListeners(process.getMaxListeners() && process.getMaxListeners() - 1);
    const { workers } = this.crew;
    await this.crew.stop();
    // A reader that has stalled must not hold up a forced close.
    await Promise.race([Promise.all(workers.map((worker) => worker.flushOutput())), this.#whenForced]);
    this.#over = true;
    for (const timer of this.#timers) clearTimeout(timer);
    const { dispatcher, region } = this;
    for (const call of dispatcher.calls.values()) dispatcher.finish(call);
    dispatcher.collector.close();
    region.courier.close();
    region.queues.dispose();
    addPressure(REGION_WEIGHT);
  }

  #force(reasonFor: (task: string) => SkuaError): void {
    if (this.#forced) return;
    this.#forced = true;
    this.#onForced();
    const reasons = new Map<string, SkuaError>();
    const reason = (task: string) => reasons.get(task) ?? reasons.set(task, reasonFor(task)).get(task);
    for (const job of [...this.#jobs]) job.abort(reason(job.name));
    for (const call of this.dispatcher.calls.values()) this.dispatcher.cancel(call, reason(call.task.name));
    this.#onQuiet?.();
    // Once the crew has been told to stop, so that nobody is replaced.
    queueMicrotask(() => {
      const held = holdings(this.region);
      for (const worker of this.crew.workers) {
        if (held.has(worker.tag)) worker.kill();
      }
    });
    this.#timers.push(this.crew.killAfter(FORCE_GRACE_MS));
  }

  #collapse(describe: (task: string) => SkuaError): void {
    this.closed ??= this.#shutDown();
    this.#force((task) =>
      skuaError(
        'ERR_SKUA_WORKER_EXIT',
        `Task '${task}' was rejected because a worker's death left the pool's queues beyond repair. Create a new pool.`,
        { cause: describe(task) },
      ),
    );
  }

  /** Rejects the queued calls that no worker is left to run. */
  #strand(index: number, cause: unknown): void {
    const nobodyLeft = this.crew.vacancies === this.region.threads;
    for (const call of this.dispatcher.calls.values()) {
      const state = this.region.records.state(call.record);
      if (statusOf(state) !== Status.QUEUED || !(nobodyLeft || holderOf(state) === Queue.PINNED + index))
        continue;
      const message = `Task '${call.task.name}' cannot run: worker ${index} keeps failing to start (${(cause as Error | undefined)?.message}). The next call tries again.`;
      this.dispatcher.cancel(call, skuaError('ERR_SKUA_WORKER_EXIT', message, { cause }));
    }
  }

  #progressed(): void {
    if (this.#waitingForRoom.size > 0) {
      for (const callback of this.#waitingForRoom) queueMicrotask(callback);
      this.#waitingForRoom.clear();
    }
    if (this.#onQuiet !== undefined && this.dispatcher.unsettled + this.#jobs.size === 0) this.#onQuiet();
  }
}

function closedEarly(task: string): SkuaError {
  return skuaError(
    'ERR_SKUA_CLOSED',
    `The pool was closed before task '${task}' finished. Close it without force to wait.`,
  );
}

function warn(error: unknown): void {
  process.emitWarning(error instanceof Error ? error : `A Skua worker failed: ${String(error)}`);
}
