/** The functions that tasks call, with the types that users see. */
import type { MessagePort } from 'node:worker_threads';
import type { SkuaError, SkuaErrorCode } from '../errors.js';
import type { Copied } from '../values/copied.js';
import { api } from './api.js';
import type { TaskContext } from './scheduler.js';

declare const result: unique symbol;

/** A fork that has yet to be joined. */
export interface Handle<T> {
  readonly [result]: T;
}

/** Makes a function that returns a promise fail to type-check, with a reason. */
type Synchronous<R> = 0 extends 1 & R
  ? unknown
  : [Extract<R, PromiseLike<unknown>>] extends [never]
    ? unknown
    : 'an async task cannot be forked or looped over: use spawn';

interface SharedArrayType<A> {
  new (buffer: SharedArrayBuffer): A;
  readonly BYTES_PER_ELEMENT: number;
}

/** Starts `fn(...args)`, which another worker may take. `fn` is an export of the task module. */
export const fork = api.fork as unknown as <A extends unknown[], R>(
  fn: ((...args: A) => R) & Synchronous<R>,
  ...args: A
) => Handle<R>;

/** Waits for a fork, and returns its result or throws its error. */
export const join = api.join as unknown as <R>(handle: Handle<R>) => Copied<R>;

/** Instead of `join`: drops the fork, or cancels it and waits for it to stop. */
export const cancel = api.cancel as unknown as (handle: Handle<unknown>) => void;

/** Queues `fn(...args)` for any worker. `fn` is an export of the task module, and may be async. */
export const spawn = api.spawn as <A extends unknown[], R>(
  fn: (...args: A) => R,
  ...args: A
) => Promise<Copied<Awaited<R>>>;

/** Calls `fn(lo, hi, ...args)` on ranges that tile `[start, end)`. */
export const parallelFor = api.parallelFor as <A extends unknown[], R>(
  start: number,
  end: number,
  fn: ((lo: number, hi: number, ...args: A) => R) & Synchronous<R>,
  ...args: A
) => void;

/** Like `parallelFor`, joining adjacent results with an associative `combine`, in a tree fixed by the range. */
export const parallelReduce = api.parallelReduce as <A extends unknown[], R>(
  start: number,
  end: number,
  fn: ((lo: number, hi: number, ...args: A) => R) & Synchronous<R>,
  combine: (lower: Copied<NoInfer<R>>, upper: Copied<NoInfer<R>>) => NoInfer<R>,
  ...args: A
) => Copied<R>;

/** `fn(item, ...args)` for each item, with the results in order. */
export const parallelMap = api.parallelMap as <T, A extends unknown[], R>(
  items: Iterable<T>,
  fn: ((item: T, ...args: A) => R) & Synchronous<R>,
  ...args: A
) => Copied<R>[];

/** The result of `fn(i, ...args)` at the lowest `i` where it is not `undefined`. A hit cancels the work above it. */
export const parallelFind = api.parallelFind as <A extends unknown[], R>(
  start: number,
  end: number,
  fn: ((index: number, ...args: A) => R) & Synchronous<R>,
  ...args: A
) => Copied<R> | undefined;

/** Sorts a typed array on shared memory in place, in the order of `TypedArray.prototype.sort`. */
export const parallelSort: (array: NodeJS.TypedArray) => void = api.parallelSort;

/** The running task's cancellation state and worker. After an `await`, it needs a task declared `async`. */
export const currentTask: () => TaskContext = api.currentTask;

/** Resolves once other queued work, timers and I/O have had a turn. */
export const yieldNow: () => Promise<void> = api.yieldNow;

/** Registers teardown for this worker, run when its pool closes. The last registered runs first. */
export const onShutdown: (hook: () => unknown) => void = api.onShutdown;

/** A typed array on shared memory, which tasks receive without a copy. */
export const sharedArray = api.sharedArray as <A extends ArrayBufferView & ArrayLike<number | bigint>>(
  Type: SharedArrayType<A>,
  lengthOrValues: number | ArrayLike<A[number]> | Iterable<A[number]>,
) => A;

/** Marks a call's argument or result, so that the listed buffers or ports move instead of being copied. */
export const transfer: <T extends object>(value: T, list: readonly (ArrayBufferLike | MessagePort)[]) => T =
  api.transfer;

/** Whether Skua raised the error, with this code if one is given. It holds for errors from other threads too. */
export function isSkuaError(error: unknown, code?: SkuaErrorCode): error is SkuaError {
  const actual = (error as { code?: unknown } | null | undefined)?.code;
  return (
    typeof actual === 'string' && (code === undefined ? actual.startsWith('ERR_SKUA_') : actual === code)
  );
}
