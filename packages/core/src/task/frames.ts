/**
 * A thread's forks, as a linked stack of reused frames. A frame stays on the stack while its fork runs here,
 * as the *boundary* above which that fork's own forks lie.
 */
import { NONE } from '../shared/queues.js';
import type { Scheduler, Scope } from './scheduler.js';

export type TaskFunction = (...args: unknown[]) => unknown;

/** A frame's `key` is the handle of a fork that the fast path may join, or else one of these. */
export enum Key {
  FREE = -0x3fff_fff1,
  /** A fork that the slow paths have taken charge of. See its `state`. */
  HELD = -0x3fff_fff2,
  BOUNDARY = -0x3fff_fff3,
  /** A boundary beneath which the publisher has nothing left to look at. */
  SEEN_BOUNDARY = -0x3fff_fff4,
}

/** The state of a held frame. */
export enum State {
  PRIVATE = 0,
  /** It has a record, which a thief may have claimed. */
  PUBLISHED = 1,
  RUNNING = 2,
  RETURNED = 3,
  THREW = 4,
}

/** The `count` of a frame whose arguments are in `args`. */
export const IN_ARRAY = -1;

export class Frame {
  key: number = Key.FREE;
  /** How many of `a` to `h` are arguments, all numbers. It and `fn` outlast the fork, to save the next one's checks. */
  count = IN_ARRAY;
  fn: TaskFunction = noTask;
  a: unknown;
  b: unknown;
  c: unknown;
  previous: Frame = this;
  next: Frame = this;
  d: unknown;
  e: unknown;
  f: unknown;
  g: unknown;
  h: unknown;
  args: unknown[] | undefined;
  /** The boundary of its task, if `key` is HELD or equals `boundaryFor`. */
  boundary: Frame = this;
  boundaryFor = 0;
  // The rest applies to a held frame.
  handle = 0;
  state: number = State.PRIVATE;
  value: unknown;
  record = NONE;
  /** The publisher has been past it. */
  seen = false;
  /** The deque has an entry for it, which may be stale. */
  pushed = false;
  indexed = false;
}

function noTask(): void {}

/** Follows the last frame, and is its own `next`. No fork matches it, so the fast path needs no test for the end. */
const END = new Frame();
/** The boundary beneath all others. */
export const ROOT = new Frame();
ROOT.key = Key.SEEN_BOUNDARY;
ROOT.next = END;

/** In a class, unlike a literal, V8 tracks that `top` is a frame, which saves each fork and join a check. */
class Stack {
  top = ROOT;
  /** The next handle. See handles.ts. */
  serial = 0;
  /** The boundary of the running scope. */
  floor = ROOT;
  /** Undefined unless the scheduler is beneath the running code on the call stack. */
  scope: Scope | undefined;
  /** The running scope's oldest frame that the publisher has seen but found no room for. */
  unpublished: Frame | undefined;
  /** How many frames exist. */
  size = 0;
}

export const stack = new Stack();

/** The thread's scheduler, set as soon as it exists. */
export const thread = { scheduler: undefined as unknown as Scheduler };

/** Held frames by handle, for tasks that join many forks in no particular order. */
export const index = new Map<number, Frame>();

const MIN_GROWTH = 64;
const MAX_GROWTH = 4096;
const KEPT_FRAMES = 16_384;

/** Puts a frame on the stack, for the caller to fill in. */
export function pushFrame(key: number): Frame {
  const { top } = stack;
  if (top.next === END) grow();
  const frame = top.next;
  frame.key = key;
  stack.top = frame;
  return frame;
}

/** In batches, so that the stack seldom has young frames. See ageing.ts. */
function grow(): void {
  const count = Math.min(MAX_GROWTH, Math.max(MIN_GROWTH, stack.size));
  for (let i = 0; i < count; i++) linkAbove(stack.top, new Frame());
  stack.size += count;
}

export function linkAbove(below: Frame, frame: Frame): void {
  frame.previous = below;
  frame.next = below.next;
  below.next.previous = frame;
  below.next = frame;
}

/** Makes the frame the top one. */
export function raise(frame: Frame): void {
  const { top } = stack;
  if (frame === top) return;
  const { previous, next } = frame;
  const above = top.next;
  previous.next = next;
  next.previous = previous;
  frame.previous = top;
  frame.next = above;
  top.next = frame;
  above.previous = frame;
  stack.top = frame;
}

/** Takes a held frame off the stack. */
export function remove(frame: Frame): void {
  if (frame.pushed) thread.scheduler.forgetEntry(frame === stack.top);
  if (frame.indexed) index.delete(frame.handle);
  if (stack.unpublished === frame) stack.unpublished = nextHeld(frame);
  raise(frame);
  stack.top = frame.previous;
  frame.key = Key.FREE;
  frame.args = frame.value = undefined;
}

/** The next frame up that the publisher has seen. Others can leave the stack without notice. */
export function nextHeld(from: Frame): Frame | undefined {
  for (let frame = from; frame !== stack.top; frame = frame.next) {
    if (frame.next.key === Key.HELD && frame.next.seen) return frame.next;
  }
  return undefined;
}

/** Takes a private frame off the fast path. */
export function hold(frame: Frame, boundary: Frame): Frame {
  if (frame.key === Key.HELD) return frame;
  frame.args ??= numbersOf(frame);
  frame.count = IN_ARRAY;
  frame.handle = frame.key;
  frame.key = Key.HELD;
  frame.boundary = boundary;
  frame.state = State.PRIVATE;
  frame.seen = frame.pushed = frame.indexed = false;
  return frame;
}

function numbersOf({ count, a, b, c, d, e, f, g, h }: Frame): unknown[] {
  // The `undefined` keeps V8 from making an array of doubles, whose integers would reach the task boxed.
  const args: unknown[] = count === 1 ? [undefined] : [undefined, b, c, d, e, f, g, h].slice(0, count);
  if (count > 0) args[0] = a;
  return args;
}

export function isBoundary({ key }: Frame): boolean {
  return key === Key.BOUNDARY || key === Key.SEEN_BOUNDARY;
}

/** The boundary of the task that `from` belongs to. The fast paths do not track it, so it is found and cached. */
export function boundaryOf(from: Frame): Frame {
  let boundary = from;
  let known: Frame | undefined;
  while (!isBoundary(boundary)) {
    const isCached = boundary.key === Key.HELD || boundary.boundaryFor === boundary.key;
    if (isCached) known ??= boundary;
    boundary = isCached ? boundary.boundary : boundary.previous;
  }
  for (let frame = from; frame !== (known ?? boundary); frame = frame.previous) {
    frame.boundary = boundary;
    frame.boundaryFor = frame.key;
  }
  return boundary;
}

/** Whether the running code is in a fork that stayed on this thread. */
export function isInsideFork(): boolean {
  return stack.top !== stack.floor && boundaryOf(stack.top) !== stack.floor;
}

/** Gives back the memory of a stack that once grew large. It must be empty. */
export function shrink(): void {
  if (stack.size <= KEPT_FRAMES) return;
  ROOT.next = END.previous = END;
  stack.size = 0;
}
