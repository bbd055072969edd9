/** How a fork ends when the fast path of `join` does not apply, and how a task's remaining forks end with it. */
import { isPromise } from 'node:util/types';
import { skuaError } from '../errors.js';
import { Constant } from './constant.js';
import { copyErrorOfFork, copyResultOf } from './copies.js';
import {
  boundaryOf,
  type Frame,
  hold,
  isBoundary,
  Key,
  pushFrame,
  remove,
  State,
  stack,
  type TaskFunction,
  thread,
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

/** Ends the fork that ran above `boundary` and has returned `result`, and gives what its joiner receives. */
export function finishFork(result: unknown, fn: TaskFunction, boundary: Frame): unknown {
  refusePromise(result, fn);
  const copied = copyResultOf(fn, result);
  if (stack.top !== boundary) finishForks(boundary);
  return copied;
}

/** Calls `fn` as a task of its own, like a fork that is joined at once. */
export function runNested(fn: TaskFunction, args: readonly unknown[], copies = false): unknown {
  const boundary = pushFrame(Key.BOUNDARY);
  try {
    let result = args.length === 1 ? fn(args[0]) : fn(...args);
    if (copies) result = finishFork(result, fn, boundary);
    else refusePromise(result, fn);
    if (stack.top !== boundary) finishForks(boundary);
    stack.top = boundary.previous;
    return result;
  } catch (error) {
    boundary.key = Key.FREE;
    unwind(boundary);
    throw copies ? copyErrorOfFork(error) : error;
  }
}

/**
 * Pops the boundary of a task that has thrown, with the forks above it. The caller has marked it FREE first,
 * with no call that could overflow the stack. If this overflows, the next task down finds what is left.
 */
export function unwind(boundary: Frame): void {
  if (stack.top !== boundary) dropForks(boundary);
  stack.top = boundary.previous;
}

function isUnstarted(frame: Frame): boolean {
  return (
    frame.state === State.PRIVATE || (frame.state === State.PUBLISHED && thread.scheduler.reclaim(frame))
  );
}

// The pieces of a parallel loop have copied what they return.
const needsCopy = (args: readonly unknown[]) => !(args[0] instanceof Constant);

/** Runs a fork ahead of its join. */
function runEarly(frame: Frame): void {
  const args = frame.args as unknown[];
  frame.state = State.RUNNING;
  try {
    frame.value = runNested(frame.fn, args, needsCopy(args));
    frame.state = State.RETURNED;
  } catch (error) {
    frame.value = error;
    frame.state = State.THREW;
  }
}

/** The last frame that `runSibling` looked at. Those before it have all started. */
const cursor = { frame: undefined as Frame | undefined, handle: 0 };

/** Runs the running task's oldest unstarted fork, if it has one: the one likeliest to be joined next. */
function runSibling(): boolean {
  const boundary = boundaryOf(stack.top);
  const last = cursor.frame;
  let frame =
    last?.key === Key.HELD && last.handle === cursor.handle && last.boundary === boundary ? last : boundary;
  let found = false;
  while (!found && frame !== stack.top) {
    frame = frame.next;
    found = frame.key !== Key.FREE && isUnstarted(hold(frame, boundary));
  }
  if (found) {
    stack.scope?.throwIfCancelled();
    runEarly(frame);
  }
  cursor.frame = frame;
  cursor.handle = frame.handle;
  return found;
}

/** `frame` is held. */
export function joinFrame(frame: Frame): unknown {
  while (frame.state === State.PUBLISHED && !thread.scheduler.reclaim(frame))
    thread.scheduler.waitFor(frame, runSibling);
  const { state, value, fn, args = [] } = frame;
  remove(frame);
  if (state === State.RETURNED) return value;
  if (state === State.THREW) throw value;
  thread.scheduler.beforeRunning();
  return runNested(fn, args, needsCopy(args));
}

const noWork = () => false;

function interruptIfStolen(frame: Frame): void {
  if (!isUnstarted(frame) && frame.state === State.PUBLISHED) thread.scheduler.interrupt(frame);
}

function discard(frame: Frame): void {
  while (!isUnstarted(frame) && frame.state === State.PUBLISHED) thread.scheduler.waitFor(frame, noWork);
  remove(frame);
}

/** `frame` is held. */
export function cancelFrame(frame: Frame): void {
  interruptIfStolen(frame);
  discard(frame);
}

/** What a stack overflow can leave behind of a task that was running here. */
const isDebris = (frame: Frame) => frame.key === Key.FREE || isBoundary(frame);

function asHeld(frame: Frame, boundary: Frame): Frame {
  if (!isDebris(frame)) return hold(frame, boundary);
  frame.args = [];
  hold(frame, boundary).state = State.RETURNED;
  return frame;
}

/** Runs the forks that a task has left unjoined, and throws the earliest one's error. */
export function finishForks(boundary: Frame): void {
  let failure: { error: unknown } | undefined;
  while (stack.top !== boundary) {
    stack.scope?.throwIfCancelled();
    const frame = asHeld(boundary.next, boundary);
    try {
      joinFrame(frame);
    } catch (error) {
      // If the frame is still there, it is the join that failed and not the fork.
      if (frame.key === Key.HELD && stack.top !== boundary && boundary.next === frame) throw error;
      failure ??= { error };
    }
  }
  if (failure !== undefined) throw failure.error;
}

/** Drops a task's unstarted forks, and waits for the others to stop. */
export function dropForks(boundary: Frame): void {
  for (let frame = stack.top; frame !== boundary; frame = frame.previous) {
    interruptIfStolen(asHeld(frame, boundary));
    if (frame.state === State.PRIVATE) frame.state = State.RETURNED;
  }
  while (stack.top !== boundary) discard(stack.top);
}
