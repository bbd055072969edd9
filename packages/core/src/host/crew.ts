import { setTimeout } from 'node:timers';
import { inspect } from 'node:util';
import { MessageChannel } from 'node:worker_threads';
import { type SkuaError, skuaError } from '../errors.js';
import { now } from '../shared/clock.js';
import { Counter, countersOf, HOST_TAG, makeTag } from '../shared/layout.js';
import type { TaskInfo, WorkerSetup } from '../shared/messages.js';
import { Launch } from './launch.js';
import type { PoolOptions } from './options.js';
import type { Burial } from './recovery.js';
import type { Region } from './region.js';
import { type WorkerEvents, WorkerThread } from './worker-thread.js';

/** A worker that fails this often in a row, having run no task, is restarted only when a call next needs it. */
const MAX_STRIKES = 3;
/** A worker that lasts this long has its strikes forgiven. A vacant place is tried this often, if others work. */
const PROBATION_MS = 1000;

export interface CrewHooks {
  /** Cleans up after a worker. */
  died(worker: WorkerThread, describe: (task: string) => SkuaError): Burial;
  /** A place has no worker, and none is on its way. */
  vacated(index: number, error: unknown): void;
  report(error: unknown): void;
}

interface Place {
  worker: WorkerThread | undefined;
  incarnations: number;
  strikes: number;
  changedAt: number;
  /** The active time and the task count of its earlier workers. */
  earlierTime: number;
  earlierTasks: number;
}

/** Starts, replaces and stops a pool's workers. */
export class Crew implements WorkerEvents {
  /** The module's tasks, as the first worker to load it reported them. */
  tasks: TaskInfo[] | undefined;
  vacancies = 0;
  readonly #region: Region;
  readonly #setup: Omit<WorkerSetup, 'tag'>;
  readonly #options: PoolOptions;
  readonly #hooks: CrewHooks;
  readonly #places: Place[];
  #starting: { resolve(): void; reject(error: unknown): void } | undefined;
  #stopped: (() => void) | undefined;

  constructor(region: Region, setup: Omit<WorkerSetup, 'tag'>, options: PoolOptions, hooks: CrewHooks) {
    this.#region = region;
    this.#setup = setup;
    this.#options = options;
    this.#hooks = hooks;
    this.#places = Array.from({ length: region.threads }, () => ({
      worker: undefined,
      incarnations: 0,
      strikes: 0,
      changedAt: 0,
      earlierTime: 0,
      earlierTasks: 0,
    }));
  }

  get workers(): WorkerThread[] {
    return this.#places.flatMap(({ worker }) => worker ?? []);
  }

  activeTime(index: number): number {
    const place = this.#places[index]!;
    return place.earlierTime + (place.worker?.activeTime ?? 0);
  }

  /** Takes a thread for each place, and resolves when every worker has loaded the module. */
  start(launches: readonly Launch[]): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#starting = { resolve, reject };
      for (const [index, launch] of launches.entries()) this.#hire(index, launch);
    });
  }

  /** Tries again to fill the vacant places, for a new call. `needed` is the worker that it is pinned to. */
  refill(needed: number | undefined): void {
    const nobodyLeft = this.vacancies === this.#places.length;
    for (const [index, place] of this.#places.entries()) {
      if (place.worker !== undefined || this.#stopped !== undefined) continue;
      if (!nobodyLeft && index !== needed && now() - place.changedAt < PROBATION_MS) continue;
      this.vacancies--;
      this.#replace(index);
    }
  }

  /** Asks every worker to run its shutdown hooks and exit. One that is loading is asked once it has loaded. */
  stop(): Promise<void> {
    return new Promise((resolve) => {
      this.#stopped = resolve;
      for (const worker of this.workers) {
        if (worker.state === 'running') worker.stop();
      }
      if (this.workers.length === 0) resolve();
    });
  }

  /** Ends the workers that have not stopped in time. */
  killAfter(delay: number): NodeJS.Timeout {
    return setTimeout(() => {
      for (const worker of this.workers) worker.kill();
    }, delay).unref();
  }

  loaded(worker: WorkerThread, tasks: TaskInfo[]): void {
    if (worker.killed) return;
    this.tasks ??= tasks;
    this.#places[worker.index]!.changedAt = now();
    if (JSON.stringify(tasks) !== JSON.stringify(this.tasks)) {
      const message = `${this.#setup.moduleUrl} no longer exports the tasks that it did when the pool started. Create a new pool.`;
      worker.fail(skuaError('ERR_SKUA_MODULE_LOAD', message));
      worker.kill();
      return;
    }
    if (this.#stopped !== undefined) worker.stop();
    else worker.start();
    if (this.workers.every(({ state }) => state === 'running')) {
      this.#starting?.resolve();
      this.#starting = undefined;
    }
  }

  failed(worker: WorkerThread, record: number): void {
    const { value } = this.#region.payloads.takeOutcome(record);
    this.#region.payloads.dispose(record);
    if (worker.state === 'loading') worker.fail(value);
    else this.#hooks.report(value);
  }

  exited(worker: WorkerThread, code: number): void {
    const place = this.#places[worker.index]!;
    const neverRan = worker.state === 'loading';
    place.earlierTime += worker.activeTime;
    place.worker = undefined;
    const tasks = countersOf(this.#region.buffer, worker.index)[Counter.TASKS]!;
    const ranTasks = tasks !== place.earlierTasks;
    place.earlierTasks = tasks;
    const { heldWork, toldCaller } = this.#hooks.died(worker, (task) => exitError(worker, code, task));
    const error = neverRan ? loadError(worker, code, this.#setup.moduleUrl) : exitError(worker, code);
    const expected =
      !neverRan && (toldCaller || worker.killed || (worker.state === 'stopping' && !worker.failure));
    if (this.#stopped !== undefined) {
      if (!expected && !neverRan) this.#hooks.report(error);
      if (this.workers.length === 0) this.#stopped();
    } else if (this.#starting !== undefined) {
      this.#starting.reject(error);
    } else {
      // Restarts that each use up a task cannot go on for ever.
      const proven = !neverRan && (heldWork || ranTasks || now() - place.changedAt > PROBATION_MS);
      place.strikes = proven ? 0 : place.strikes + 1;
      if (place.strikes < MAX_STRIKES) this.#replace(worker.index);
      else this.#vacate(worker.index, error);
      if (!expected) this.#hooks.report(error);
    }
  }

  #replace(index: number): void {
    try {
      this.#hire(index, new Launch(index, this.#options));
    } catch (error) {
      this.#vacate(index, error);
      this.#hooks.report(error);
    }
  }

  #vacate(index: number, error: unknown): void {
    this.#places[index]!.changedAt = now();
    this.vacancies++;
    this.#hooks.vacated(index, error);
  }

  #hire(index: number, launch: Launch): void {
    const place = this.#places[index]!;
    const tag = makeTag(index, place.incarnations++);
    const worker = new WorkerThread({ ...this.#setup, tag }, launch, this);
    const { port1, port2 } = new MessageChannel();
    this.#region.courier.connect(tag, port1);
    worker.connect(HOST_TAG, port2);
    for (const peer of this.workers) {
      const channel = new MessageChannel();
      peer.connect(tag, channel.port1);
      worker.connect(peer.tag, channel.port2);
    }
    place.worker = worker;
  }
}

function exitError({ index, failure, killed }: WorkerThread, code: number, task?: string): SkuaError {
  const where = task === undefined ? 'outside any call' : `while it held work of task '${task}'`;
  const error = failure?.error;
  const thrown = error instanceof Error ? `${error.name}: ${error.message}` : `it threw ${inspect(error)}`;
  const cause = failure ? thrown : killed ? 'the pool ended it' : `it exited with code ${code}`;
  const remedy = task === undefined ? '' : ' The call is not run again; retry it if that is safe.';
  const message = `Worker ${index} stopped ${where} (${cause}).${remedy}`;
  return Object.assign(skuaError('ERR_SKUA_WORKER_EXIT', message, failure && { cause: error }), {
    exitCode: code,
  });
}

/** The module's own error, with a code if it had none. */
function loadError({ failure }: WorkerThread, code: number, url: string): unknown {
  if (failure === undefined) {
    const message = `A worker exited with code ${code} while it loaded ${url}. Look for process.exit, or a top-level await that never settles.`;
    return skuaError('ERR_SKUA_MODULE_LOAD', message);
  }
  const { error } = failure;
  if (error instanceof Error && !('code' in error)) Object.assign(error, { code: 'ERR_SKUA_MODULE_LOAD' });
  return error;
}
