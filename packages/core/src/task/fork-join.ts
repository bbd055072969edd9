// biome-ignore-all lint/complexity/noArguments: V8 allocates a rest array, but forwards `arguments` for free.

import { isAsyncFunction } from 'node:util/types';
import { skuaError } from '../errors.js';
import { copyArgumentsOf, copyErrorOfFork } from './copies.js';
import {
  boundaryOf,
  type Frame,
  hold,
  IN_ARRAY,
  Key,
  pushFrame,
  raise,
  stack,
  type TaskFunction,
  thread,
} from './frames.js';
import { locate, locatePrivate, nextHandle } from './handles.js';
import type { Scope } from './scheduler.js';
import { inSection } from './sections.js';
import { asyncForkError, cancelFrame, finishFork, joinFrame, unwind } from './settle.js';
import { beat } from './setup.js';

/** Marks a function that has passed `checkForkable`. Reading it is several times faster than a `Map`. */
const FORKABLE = Symbol('skua.forkable');
type Marked = TaskFunction & { [FORKABLE]?: true };

export function checkForkable(fn: Marked, operation: string): void {
  if (fn?.[FORKABLE] === true) return;
  const lasting = thread.scheduler.checkTask(fn, operation);
  if (isAsyncFunction(fn)) throw asyncForkError(fn);
  if (lasting) Reflect.defineProperty(fn, FORKABLE, { value: true });
}

/**
 * The fast path: up to eight numbers, into a frame that last held the same function. It is kept small enough
 * for V8 to inline, which also settles the tests on `count` at compile time.
 */
export function fork(
  fn: Marked,
  a?: unknown,
  b?: unknown,
  c?: unknown,
  d?: unknown,
  e?: unknown,
  f?: unknown,
  g?: unknown,
  h?: unknown,
): number {
  const count = arguments.length - 1;
  const { serial } = stack;
  const frame = stack.top.next;
  // biome-ignore lint/suspicious/noConfusingLabels: one exit keeps the bytecode small.
  fast: if (serial < beat[0]! && frame.count === count && frame.fn === fn) {
    if (count > 0) {
      if (typeof a !== 'number') break fast;
      frame.a = a;
    }
    if (count > 1) {
      if (typeof b !== 'number') break fast;
      frame.b = b;
    }
    if (count > 2) {
      if (typeof c !== 'number') break fast;
      frame.c = c;
    }
    if (count > 3 && !storeFurther(frame, count, d, e, f, g, h)) break fast;
    frame.key = serial;
    stack.top = frame;
    stack.serial = (serial + 1) | 0;
    return serial;
  }
  return Reflect.apply(forkAnother, undefined, arguments);
}

/** The arguments after the third, if they are numbers. Keeping this out of `fork` lets V8 inline more of a task. */
function storeFurther(
  frame: Frame,
  count: number,
  d: unknown,
  e: unknown,
  f: unknown,
  g: unknown,
  h: unknown,
): boolean {
  if (typeof d !== 'number') return false;
  frame.d = d;
  if (count === 4) return true;
  if (typeof e !== 'number') return false;
  frame.e = e;
  if (count === 5) return true;
  if (typeof f !== 'number') return false;
  frame.f = f;
  if (count === 6) return true;
  if (typeof g !== 'number') return false;
  frame.g = g;
  if (count === 7) return true;
  if (typeof h !== 'number') return false;
  frame.h = h;
  return true;
}

/** Makes the free frame match the fork, and tries the fast path again. */
function forkAnother(fn: Marked, first?: unknown): number {
  const count = arguments.length - 1;
  const frame = stack.top.next;
  const mayFit = count <= 8 && (count === 0 || typeof first === 'number') && fn?.[FORKABLE] === true;
  if (
    !mayFit ||
    stack.serial >= beat[0]! ||
    frame.next === frame ||
    (frame.count === count && frame.fn === fn)
  ) {
    return Reflect.apply(forkCopying, undefined, arguments);
  }
  frame.fn = fn;
  frame.count = count;
  return Reflect.apply(fork, undefined, arguments);
}

function forkCopying(fn: Marked, ...args: unknown[]): number {
  if (stack.scope === undefined) return inSection(() => forkCopying(fn, ...args));
  checkForkable(fn, 'fork');
  return forkOwned(fn, args.every(isPrimitive) ? args : copyArgumentsOf(fn, args));
}

function isPrimitive(value: unknown): boolean {
  const type = typeof value;
  return type === 'number' || type === 'string' || type === 'boolean' || value === undefined;
}

/** Forks, inside a section, with arguments that nobody else holds. */
export function forkOwned(fn: TaskFunction, args: unknown[]): number {
  const handle = nextHandle();
  const frame = pushFrame(handle);
  frame.count = IN_ARRAY;
  frame.fn = fn;
  frame.args = args;
  if (handle >= beat[0]!) thread.scheduler.onBeat(stack.scope as Scope);
  return handle;
}

/** The fast path runs the newest fork in place, with its frame as the boundary. */
export function join(handle: number): unknown {
  const frame = stack.top;
  if (frame.key !== handle || beat[0] === 0) return joinOlder(handle);
  frame.key = Key.BOUNDARY;
  const { fn, count } = frame;
  let result: unknown;
  try {
    if (count === 1) result = fn(frame.a);
    else if (count < 1 || count > 4) result = callWith(fn, frame, count);
    else if (count === 2) result = fn(frame.a, frame.b);
    else if (count === 3) result = fn(frame.a, frame.b, frame.c);
    else result = fn(frame.a, frame.b, frame.c, frame.d);
    if (typeof result !== 'number' || stack.top !== frame) result = finishFork(result, frame.fn, frame);
  } catch (error) {
    frame.key = Key.FREE;
    unwind(frame);
    throw copyErrorOfFork(error);
  }
  stack.top = frame.previous;
  return result;
}

function joinOlder(handle: number): unknown {
  const frame = beat[0] === 0 || typeof handle !== 'number' ? undefined : locatePrivate(handle);
  if (frame === undefined) return joinSlowly(handle);
  raise(frame);
  return join(handle);
}

function callWith(fn: TaskFunction, frame: Frame, count: number): unknown {
  switch (count) {
    case 0:
      return fn();
    case 5:
      return fn(frame.a, frame.b, frame.c, frame.d, frame.e);
    case 6:
      return fn(frame.a, frame.b, frame.c, frame.d, frame.e, frame.f);
    case 7:
      return fn(frame.a, frame.b, frame.c, frame.d, frame.e, frame.f, frame.g);
    case 8:
      return fn(frame.a, frame.b, frame.c, frame.d, frame.e, frame.f, frame.g, frame.h);
    default: {
      const args = frame.args as unknown[];
      frame.args = undefined;
      return fn(...args);
    }
  }
}

function joinSlowly(handle: number): unknown {
  const { scope } = stack;
  if (scope === undefined) return inSection(() => joinSlowly(handle));
  const frame = frameOf(handle, 'join');
  scope.throwIfCancelled();
  try {
    return joinFrame(frame);
  } finally {
    thread.scheduler.afterJoin();
  }
}

export function cancel(handle: number): void {
  inSection(() => cancelFrame(frameOf(handle, 'cancel')));
}

function frameOf(handle: number, operation: string): Frame {
  const frame = locate(handle);
  if (frame !== undefined) return hold(frame, boundaryOf(stack.top));
  throw skuaError(
    'ERR_SKUA_INVALID_HANDLE',
    `${operation} was not given a live handle of the running task. Join or cancel each handle once, in the task that forked it, before that task's next await.`,
  );
}
