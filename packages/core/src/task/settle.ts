/** How a fork ends when the fast path of `join` does not apply, and how a task's remaining forks end with it. */
import { isPromise } from 'node:util/types';
import { skuaError } from '../errors.js';
import { copyThrown } from '../values/codec.js';
import { Constant } from './constant.js';
import { copyResultOf } from './copies.js';
import {
  type Frame,
  FrameState,
  frames,
  popEntry,
  pushFrame,
  stack,
  type TaskFunction,
  thread,
  trim,
} from './frames.js';

const ignore = () => {};

export function refusePromise(result: unknown, fn: TaskFunction): void {
  if (typeof result !== 'object' || !isPromise(result)) return;
  result.catch(ignore);
  throw asyncForkError(fn);
}

export function asyncForkError(fn: TaskFunction): Error {
  return skuaError(
    'ERR_SKUA_ASYNC_FORK',
    `Task '${fn.name}' is asynchronous, but forks and parallel loops are synchronous. Use spawn for it.`,
  );
}

/** Ends the running fork, which has returned `result`, and gives what its joiner receives. */
export function finishFork(result: unknown, fn: TaskFunction): unknown {
  refusePromise(result, fn);
  const copied = copyResultOf(fn, result);
  finishForks();
  return copied;
}

/** Runs `fn` above `frames[top - 1]`, as a task of its own. */
function runAbove(fn: TaskFunction, args: readonly unknown[], copies: boolean): unknown {
  const { base } = stack;
  stack.base = stack.top;
  try {
    const result = fn(...args);
    if (copies) return finishFork(result, fn);
    refusePromise(result, fn);
    finishForks();
    return result;
  } catch (error) {
    dropForks();
    throw copies ? copyThrown(error) : error;
  } finally {
    stack.base = base;
  }
}

/** Calls `fn` with the structure of a fork that is joined at once, and copies nothing. */
export function runNested(fn: TaskFunction, args: readonly unknown[]): unknown {
  pushFrame();
  try {
    return runAbove(fn, args, false);
  } finally {
    trim();
  }
}

function isUnstarted(frame: Frame): boolean {
  return (
    frame.state >= FrameState.PRIVATE ||
    (frame.state === FrameState.PUBLISHED && thread.scheduler.reclaim(frame))
  );
}

function runHere(frame: Frame): void {
  if (frame.pushed && frame === frames[stack.top - 1]) popEntry(frame);
  const args = frame.arguments();
  frame.args = undefined;
  frame.state = FrameState.GONE;
  try {
    // The pieces of a parallel loop have copied what they return.
    frame.value = runAbove(frame.fn, args, !(args[0] instanceof Constant));
    frame.state = FrameState.RETURNED;
  } catch (error) {
    frame.value = error;
    frame.state = FrameState.THREW;
  }
}

/** Where the last search for an unstarted fork stopped, valid while the same frame is on top. */
const search = { serial: 0, index: 0 };

/** Runs the running task's oldest unstarted fork, if it has one: the one likeliest to be joined next. */
function runSibling(): boolean {
  const { serial } = frames[stack.top - 1]!;
  let index = Math.max(stack.base, search.serial === serial ? search.index : 0);
  while (index < stack.top && !isUnstarted(frames[index]!)) index++;
  const found = index < stack.top;
  if (found) {
    stack.scope?.throwIfCancelled();
    runHere(frames[index]!);
  }
  search.serial = serial;
  search.index = index;
  return found;
}

function settle(frame: Frame): void {
  while (frame.state > FrameState.RETURNED) {
    if (isUnstarted(frame)) runHere(frame);
    else thread.scheduler.waitFor(frame, runSibling);
  }
}

function forget(frame: Frame): void {
  frame.state = FrameState.GONE;
  frame.args = frame.value = undefined;
}

export function joinFrame(frame: Frame): unknown {
  settle(frame);
  const { state, value } = frame;
  forget(frame);
  trim();
  if (state === FrameState.THREW) throw value;
  return value;
}

const noWork = () => false;

export function cancelFrame(frame: Frame): void {
  if (!isUnstarted(frame) && frame.state === FrameState.PUBLISHED) thread.scheduler.interrupt(frame);
  while (!isUnstarted(frame) && frame.state === FrameState.PUBLISHED) thread.scheduler.waitFor(frame, noWork);
  forget(frame);
}

/** Runs the forks that the running task has left unjoined, and throws the earliest one's error. */
export function finishForks(): void {
  trim();
  if (stack.top === stack.base) return;
  let failure: { error: unknown } | undefined;
  for (let index = stack.base; index < stack.top; index++) {
    const frame = frames[index]!;
    stack.scope?.throwIfCancelled();
    settle(frame);
    if (frame.state === FrameState.THREW) failure ??= { error: frame.value };
    forget(frame);
  }
  trim();
  if (failure !== undefined) throw failure.error;
}

/**
 * Drops the running task's unstarted forks and waits for the others to stop. If the call stack overflows in
 * here, the frames stay, and the next task down, which has more room, drops them with its own.
 */
export function dropForks(): void {
  for (let index = stack.top - 1; index >= stack.base; index--) {
    const frame = frames[index]!;
    if (!isUnstarted(frame) && frame.state === FrameState.PUBLISHED) thread.scheduler.interrupt(frame);
    else forget(frame);
  }
  for (let index = stack.top - 1; index >= stack.base; index--) cancelFrame(frames[index]!);
  trim();
}
