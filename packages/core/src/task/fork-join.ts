// biome-ignore-all lint/complexity/noArguments: V8 allocates a rest array, but forwards `arguments` for free.
import { isAsyncFunction } from 'node:util/types';
import { skuaError } from '../errors.js';
import { copyThrown } from '../values/codec.js';
import { copyArgumentsOf } from './copies.js';
import {
  type Frame,
  FrameState,
  frames,
  locate,
  pushFrame,
  stack,
  type TaskFunction,
  thread,
  trim,
} from './frames.js';
import type { Scope } from './scheduler.js';
import { inSection } from './sections.js';
import { asyncForkError, cancelFrame, dropForks, finishFork, joinFrame } from './settle.js';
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
 * The fast path, for up to three numbers: a few stores to a private frame. It is kept small enough for V8 to
 * inline, which also settles the tests on `count` at compile time.
 */
export function fork(fn: Marked, a?: unknown, b?: unknown, c?: unknown): number {
  const count = arguments.length - 1;
  if (count > 3) return Reflect.apply(forkWide, undefined, arguments);
  const { serial, top } = stack;
  if (
    serial < beat[0]! &&
    top < frames.length &&
    fn?.[FORKABLE] === true &&
    (count < 1 || typeof a === 'number') &&
    (count < 2 || typeof b === 'number') &&
    (count < 3 || typeof c === 'number')
  ) {
    const frame = frames[top]!;
    frame.serial = serial;
    frame.state = count;
    // Skipping the store skips its write barrier.
    if (frame.fn !== fn) frame.fn = fn;
    if (count > 0) frame.a = a;
    if (count > 1) frame.b = b;
    if (count > 2) frame.c = c;
    stack.top = top + 1;
    stack.serial = serial + 1;
    return serial;
  }
  return Reflect.apply(forkCopying, undefined, arguments);
}

/** The same, for four to eight numbers. */
function forkWide(
  fn: Marked,
  a: unknown,
  b: unknown,
  c: unknown,
  d: unknown,
  e: unknown,
  f: unknown,
  g: unknown,
  h: unknown,
): number {
  const count = arguments.length - 1;
  const { serial, top } = stack;
  if (
    count <= 8 &&
    serial < beat[0]! &&
    top < frames.length &&
    fn?.[FORKABLE] === true &&
    typeof a === 'number' &&
    typeof b === 'number' &&
    typeof c === 'number' &&
    typeof d === 'number' &&
    (count < 5 || typeof e === 'number') &&
    (count < 6 || typeof f === 'number') &&
    (count < 7 || typeof g === 'number') &&
    (count < 8 || typeof h === 'number')
  ) {
    const frame = frames[top]!;
    frame.serial = serial;
    frame.state = count;
    if (frame.fn !== fn) frame.fn = fn;
    frame.a = a;
    frame.b = b;
    frame.c = c;
    frame.d = d;
    if (count > 4) frame.e = e;
    if (count > 5) frame.f = f;
    if (count > 6) frame.g = g;
    if (count > 7) frame.h = h;
    stack.top = top + 1;
    stack.serial = serial + 1;
    return serial;
  }
  return Reflect.apply(forkCopying, undefined, arguments);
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
  const frame = pushFrame();
  frame.fn = fn;
  frame.args = args;
  frame.state = FrameState.PRIVATE;
  const { serial } = frame;
  if (serial >= beat[0]!) thread.scheduler.onBeat(stack.scope as Scope);
  return serial;
}

/** The fast path runs a private fork in place. Its frame stays on the stack, under those of its own forks. */
export function join(handle: number): unknown {
  const { base, top } = stack;
  let index = top - 1;
  if (frames[index]!.serial !== handle) index = typeof handle === 'number' ? locate(handle) : 0;
  const frame = frames[index]!;
  const { state, fn } = frame;
  if (index < base || state < FrameState.PRIVATE || stack.serial > beat[0]!) return joinSlowly(handle);
  frame.state = FrameState.GONE;
  stack.base = top;
  let result: unknown;
  try {
    result = state === 1 ? fn(frame.a) : callWith(fn, frame, state);
    if (typeof result !== 'number' || stack.top !== top) result = finishFork(result, fn);
  } catch (error) {
    try {
      dropForks();
    } finally {
      stack.base = base;
    }
    throw copyThrown(error);
  }
  stack.base = base;
  if (index === top - 1) stack.top = index;
  return result;
}

function callWith(fn: TaskFunction, frame: Frame, count: number): unknown {
  switch (count) {
    case 0:
      return fn();
    case 2:
      return fn(frame.a, frame.b);
    case 3:
      return fn(frame.a, frame.b, frame.c);
    case 4:
      return fn(frame.a, frame.b, frame.c, frame.d);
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
  thread.scheduler.beforeJoin(scope, frame);
  try {
    return joinFrame(frame);
  } finally {
    thread.scheduler.afterJoin();
  }
}

export function cancel(handle: number): void {
  inSection(() => {
    cancelFrame(frameOf(handle, 'cancel'));
    trim();
  });
}

function frameOf(handle: number, operation: string): Frame {
  const frame = frames[typeof handle === 'number' ? locate(handle) : 0]!;
  if (frame.state !== FrameState.GONE) return frame;
  throw skuaError(
    'ERR_SKUA_INVALID_HANDLE',
    `${operation} was not given a live handle of the running task. Join or cancel each handle once, in the task that forked it, before that task's next await.`,
  );
}
