import type { Copied } from '../values/copied.js';
import type { CallOptions, CloseOptions, IterateOptions, MapOptions, MapStreamOptions } from './options.js';
import type { Trace } from './trace.js';

type AnyFunction = (...args: never) => unknown;
type Returned<F> = F extends (...args: never) => infer R ? R : never;

/** A task module whose types are not given. */
export type UntypedTasks = Record<string, (...args: unknown[]) => unknown>;

/** The names of a module's tasks. */
export type TaskName<M> = { [K in keyof M]-?: M[K] extends AnyFunction ? K : never }[keyof M] & string;

export type ArgumentsOf<F> = F extends (...args: infer A) => unknown ? A : never;

/** What a call of the task resolves to. */
export type ResultOf<F> = Copied<Awaited<Returned<F>>>;

type YieldOf<F> =
  Returned<F> extends AsyncIterable<infer T>
    ? Copied<T>
    : Returned<F> extends Iterable<infer T>
      ? Copied<T>
      : unknown;

type IsGenerator<F> = 0 extends 1 & Returned<F>
  ? false
  : [Returned<F>] extends [never]
    ? false
    : Returned<F> extends Generator | AsyncGenerator
      ? true
      : false;

/** The tasks that return one result. */
type CallName<M> = { [K in TaskName<M>]: IsGenerator<M[K]> extends true ? never : K }[TaskName<M>];
type GeneratorName<M> = string extends keyof M
  ? TaskName<M>
  : {
      [K in TaskName<M>]: Returned<M[K]> extends object & (Iterable<unknown> | AsyncIterable<unknown>)
        ? K
        : never;
    }[TaskName<M>];

type ItemOf<F> = ArgumentsOf<F> extends [] ? unknown : ArgumentsOf<F>[0];
type RestOf<F> =
  ArgumentsOf<F> extends [] ? [] : F extends (item: never, ...rest: infer R) => unknown ? R : never;

/** The options may be left out, unless the task needs `args`. */
type BatchParameters<F, Options> =
  [] extends RestOf<F> ? [options?: Options] : [options: Options & { args: Readonly<RestOf<F>> }];

export type Tasks<M> = {
  readonly [K in CallName<M>]: (...args: ArgumentsOf<M[K]>) => Promise<ResultOf<M[K]>>;
};

export interface WorkerStats {
  /** The calls, spawns and forks that it has run. */
  tasks: number;
  steals: number;
  parks: number;
  /** Milliseconds spent working, not spinning or parked. */
  busyTime: number;
}

export interface PoolStats {
  /** Calls that have not started. A batch of a map's items counts as one. */
  queued: number;
  /** Calls that hold a slot. */
  running: number;
  /** Calls that have resolved, and items of maps that have a result. */
  completed: number;
  failed: number;
  workers: WorkerStats[];
}

export interface Pool<M = UntypedTasks> extends AsyncDisposable {
  /** The backend's name. */
  readonly backend: string;
  readonly threads: number;
  /** `tasks.name(...args)` is `run(name, args)`. */
  readonly tasks: Tasks<M>;
  run<K extends CallName<M>>(
    name: K,
    args: Readonly<ArgumentsOf<M[K]>>,
    options?: CallOptions,
  ): Promise<ResultOf<M[K]>>;
  /** One call per item, far cheaper than `run`. The first error cancels the rest. */
  map<K extends CallName<M>>(
    name: K,
    items: Iterable<ItemOf<M[K]>>,
    ...options: BatchParameters<M[K], MapOptions<Readonly<RestOf<M[K]>>>>
  ): Promise<ResultOf<M[K]>[]>;
  /** `map` with backpressure. The first error, or a `break`, cancels the rest and closes the source. */
  mapStream<K extends CallName<M>>(
    name: K,
    source: Iterable<ItemOf<M[K]>> | AsyncIterable<ItemOf<M[K]>>,
    ...options: BatchParameters<M[K], MapStreamOptions<Readonly<RestOf<M[K]>>>>
  ): AsyncIterableIterator<ResultOf<M[K]>>;
  /** What a generator task yields, with backpressure. */
  iterate<K extends GeneratorName<M>>(
    name: K,
    args: Readonly<ArgumentsOf<M[K]>>,
    options?: IterateOptions,
  ): AsyncIterableIterator<YieldOf<M[K]>>;
  /** Runs the task once on every current worker. The results are in worker order. */
  broadcast<K extends CallName<M>>(name: K, args: Readonly<ArgumentsOf<M[K]>>): Promise<ResultOf<M[K]>[]>;
  stats(): PoolStats;
  /** With `trace: true`: the workers' latest events. As JSON, it opens in Perfetto. */
  trace(): Trace;
  /** Finishes the accepted calls and stops the workers. */
  close(options?: CloseOptions): Promise<void>;
}
