import { skuaError } from '../errors.js';
import { listOf } from '../parallel/map.js';
import { now } from '../shared/clock.js';
import { defer } from '../shared/deferred.js';
import type { TaskInfo } from '../shared/messages.js';
import { type Call, createCall, type TaskRef } from './call.js';
import type { Engine } from './engine.js';
import { iterate } from './iterate.js';
import { map } from './map.js';
import { mapStream } from './map-stream.js';
import {
  type CallOptions,
  CLOSE_RULES,
  type CloseOptions,
  callRules,
  checkOptions,
  type IterateOptions,
  type MapOptions,
  type MapStreamOptions,
  show,
} from './options.js';
import { Outlet } from './outlet.js';
import type { PoolStats } from './pool-interface.js';
import { readStats } from './stats.js';
import { readTrace, type Trace } from './trace.js';

type Method = (...args: unknown[]) => Promise<unknown>;

/** The public methods: each checks what it is given and hands over. `Pool` is their typed face. */
export class WorkerPool {
  readonly backend: string;
  readonly threads: number;
  readonly tasks: Readonly<Record<string, Method>>;
  readonly #engine: Engine;
  readonly #byName = new Map<string, TaskRef>();
  /** The task of the last `run`, which the next one is likely to name again. */
  #recent: TaskRef | undefined;
  /** Its name as the caller gave it, which V8 can then compare by address. */
  #recentName = '';
  readonly #names: string[];
  readonly #rules: ReturnType<typeof callRules>;
  readonly #trace: SharedArrayBuffer | undefined;
  readonly #createdAt: number;

  constructor(
    backend: string,
    engine: Engine,
    tasks: TaskInfo[],
    trace: SharedArrayBuffer | undefined,
    createdAt = now(),
  ) {
    this.backend = backend;
    this.threads = engine.region.threads;
    this.#engine = engine;
    this.#names = tasks.map(({ name }) => name);
    this.#rules = callRules(this.threads);
    this.#trace = trace;
    this.#createdAt = createdAt;
    for (const [id, { name, generator, builtin }] of tasks.entries()) {
      if (!builtin) this.#byName.set(name, { id, name, generator });
    }
    this.tasks = this.#makeMethods();
  }

  run(name: string, args: readonly unknown[] = [], options?: CallOptions): Promise<unknown> {
    const { promise, resolve, reject } = defer();
    try {
      const recent = this.#recent;
      const isUsual =
        recent !== undefined && this.#recentName === name && options === undefined && Array.isArray(args);
      const engine = this.#engine;
      if (isUsual && engine.isReady())
        engine.dispatcher.submitPlain(createCall(recent, resolve, reject), args);
      else this.#submit(createCall(this.#checkRun(name, args, options), resolve, reject), args, options);
    } catch (error) {
      reject(error);
    }
    return promise;
  }

  async map(name: string, items: Iterable<unknown>, options: MapOptions = {}): Promise<unknown[]> {
    const task = this.#callable(name, 'map');
    checkOptions(options, this.#rules.map, 'map', name);
    return await map(this.#engine, task, listOf(`map of task '${name}'`, items), options);
  }

  mapStream(
    name: string,
    source: Iterable<unknown> | AsyncIterable<unknown>,
    options: MapStreamOptions = {},
  ): Outlet {
    try {
      const task = this.#callable(name, 'mapStream');
      checkOptions(options, this.#rules.mapStream, 'mapStream', name);
      return mapStream(this.#engine, task, source, options);
    } catch (error) {
      return Outlet.failed(error);
    }
  }

  iterate(name: string, args: readonly unknown[] = [], options: IterateOptions = {}): Outlet {
    try {
      const task = this.#find(name);
      checkArguments(args, 'iterate', name);
      checkOptions(options, this.#rules.iterate, 'iterate', name);
      this.#checkRoom(task);
      const outlet = iterate(this.#engine, task, args, options);
      this.#staff(options.worker);
      return outlet;
    } catch (error) {
      return Outlet.failed(error);
    }
  }

  async broadcast(name: string, args: readonly unknown[] = []): Promise<unknown[]> {
    const task = this.#callable(name, 'broadcast');
    checkArguments(args, 'broadcast', name);
    const outcomes = await Promise.allSettled(
      Array.from(
        { length: this.threads },
        (_, worker) =>
          new Promise((resolve, reject) => this.#submit(createCall(task, resolve, reject), args, { worker })),
      ),
    );
    return outcomes.map((outcome) => {
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    });
  }

  stats(): PoolStats {
    return readStats(this.#engine);
  }

  trace(): Trace {
    if (this.#trace !== undefined) return readTrace(this.#trace, this.threads, this.#names, this.#createdAt);
    throw skuaError(
      'ERR_SKUA_INVALID_OPTION',
      'This pool keeps no trace. Create it with the option trace: true.',
    );
  }

  async close(options: CloseOptions = {}): Promise<void> {
    checkOptions(options, CLOSE_RULES, 'close');
    await this.#engine.close(options);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #checkRun(name: string, args: readonly unknown[], options: CallOptions | undefined): TaskRef {
    const task = this.#callable(name, 'run');
    checkArguments(args, 'run', name);
    checkOptions(options, this.#rules.run, 'run', name);
    this.#checkRoom(task);
    this.#recent = task;
    this.#recentName = name;
    return task;
  }

  #submit(call: Call, args: readonly unknown[], options: CallOptions | undefined): void {
    const { dispatcher } = this.#engine;
    if (options === undefined) dispatcher.submitPlain(call, args);
    else dispatcher.submit(call, 0, args, options);
    this.#staff(options?.worker);
  }

  #staff(worker: number | undefined): void {
    if (this.#engine.crew.vacancies > 0) this.#engine.crew.refill(worker);
  }

  #find(name: string): TaskRef {
    if (this.#engine.closed !== undefined) {
      throw skuaError(
        'ERR_SKUA_CLOSED',
        `Task ${show(name)} cannot run: the pool is closed. Create a new pool.`,
      );
    }
    const task = this.#byName.get(name);
    if (task !== undefined) return task;
    const known = [...this.#byName.keys()];
    const list =
      known.length === 0
        ? 'no functions'
        : `${known.slice(0, 40).join(', ')}${known.length > 40 ? ', ...' : ''}`;
    throw skuaError('ERR_SKUA_UNKNOWN_TASK', `There is no task ${show(name)}. The module exports ${list}.`);
  }

  #callable(name: string, operation: string): TaskRef {
    const task = this.#find(name);
    if (!task.generator) return task;
    throw skuaError(
      'ERR_SKUA_INVALID_ARGUMENT',
      `Task '${name}' is a generator. Use iterate instead of ${operation}.`,
    );
  }

  #checkRoom({ name }: TaskRef): void {
    const { dispatcher } = this.#engine;
    if (dispatcher.hasRoom()) return;
    dispatcher.collector.drain();
    if (dispatcher.hasRoom()) return;
    throw skuaError(
      'ERR_SKUA_QUEUE_FULL',
      `Task '${name}' was refused: the queue is full, with ${dispatcher.calls.size} calls outstanding. Retry later, raise maxQueue, or use map or mapStream, which wait.`,
    );
  }

  #makeMethods(): Readonly<Record<string, Method>> {
    // Only a name that is not a task reaches the proxy, so the others cost nothing extra.
    const unknown = new Proxy(
      {},
      {
        get: (target, name) =>
          typeof name === 'symbol' || name === 'then' || name === 'toJSON' || name in target
            ? Reflect.get(target, name)
            : () => this.run(name),
      },
    );
    const methods = Object.create(unknown);
    for (const name of this.#byName.keys()) {
      Object.defineProperty(methods, name, {
        enumerable: true,
        value: (...args: unknown[]) => this.run(name, args),
      });
    }
    return methods;
  }
}

function checkArguments(args: unknown, operation: string, name: string): void {
  if (Array.isArray(args)) return;
  throw skuaError(
    'ERR_SKUA_INVALID_ARGUMENT',
    `${operation} of task '${name}' needs its arguments in an array, not ${show(args)}. Write [value] for one argument.`,
  );
}
