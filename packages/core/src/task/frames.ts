import { NONE } from '../shared/queues.js';
import type { Scheduler, Scope } from './scheduler.js';
import { beat } from './setup.js';

export type TaskFunction = (...args: unknown[]) => unknown;

/** A frame's `state` is one of these, or else the count of its arguments: numbers, held in `a` to `h`. */
export const FrameState = {
  /** Not started; the arguments are in `args`. */
  PRIVATE: -1,
  /** The same, with a record that a thief may have claimed. */
  PUBLISHED: -2,
  /** Ended, and not yet joined. */
  RETURNED: -3,
  THREW: -4,
  /** Joined, or being run by its join. */
  GONE: -5,
} as const;

/** One fork on its thread's stack. Frames are reused, so the usual fork allocates nothing. */
export class Frame {
  /** The fork's handle. Serials rise from the bottom of the stack to the top. */
  serial = 0;
  state: number = FrameState.GONE;
  fn: TaskFunction = () => {};
  a: unknown;
  b: unknown;
  c: unknown;
  d: unknown;
  e: unknown;
  f: unknown;
  g: unknown;
  h: unknown;
  args: unknown[] | undefined;
  value: unknown;
  record = NONE;
  /** Whether the deque has an entry for it, which may be stale. */
  pushed = false;

  /** The arguments of a frame that has not started. */
  arguments(): unknown[] {
    return this.args ?? [this.a, this.b, this.c, this.d, this.e, this.f, this.g, this.h].slice(0, this.state);
  }
}

const INITIAL_FRAMES = 256;
/** Serials stay below this, so that V8 never boxes one. */
const SERIAL_LIMIT = 2 ** 30 - 1;
/** Small numbers are never handles. */
const FIRST_SERIAL = 2 ** 20;

/** Frame 0 belongs to nobody, so there is always a top frame to look at. */
export const frames: Frame[] = Array.from({ length: INITIAL_FRAMES }, () => new Frame());

export const stack = {
  /** The running task's forks are frames [base, top). */
  base: 1,
  top: 1,
  /** Where the running scope's frames begin. `base` is above it inside a fork that stayed on this thread. */
  floor: 1,
  /** Threads start at random serials, so that one thread's handle means nothing on another. */
  serial: (FIRST_SERIAL + Math.random() * 2 ** 29) | 0,
  lapEnd: SERIAL_LIMIT,
  /** Undefined unless the scheduler is beneath the running code on the call stack. */
  scope: undefined as Scope | undefined,
};

/** Counted on the slow paths, for `forksMade`. */
const laps = { start: stack.serial, earlier: 0, serials: new Map<number, number>() };

/** The thread's scheduler, set as soon as it exists. */
export const thread = { scheduler: undefined as unknown as Scheduler };

export function forksMade(): number {
  return laps.earlier + stack.serial - laps.start;
}

/** Puts a frame on the stack, for the caller to fill in. */
export function pushFrame(): Frame {
  if (stack.top === frames.length) makeRoom();
  if (stack.serial >= stack.lapEnd) startLap();
  const frame = frames[stack.top++]!;
  frame.serial = stack.serial++;
  frame.state = FrameState.GONE;
  return frame;
}

/** Pops the running task's joined frames, with their entries in the deque. */
export function trim(): void {
  while (stack.top > stack.base) {
    const frame = frames[stack.top - 1]!;
    if (frame.state !== FrameState.GONE) return;
    if (frame.pushed) popEntry(frame);
    stack.top--;
  }
}

/** For the top frame. If its entry was stolen, so were all older ones, and the pop finds the deque empty. */
export function popEntry(frame: Frame): void {
  thread.scheduler.popFork();
  frame.pushed = false;
}

/** Gives back the memory of a stack that once grew large. It must be empty. */
export function shrink(): void {
  if (frames.length > 64 * INITIAL_FRAMES) frames.length = INITIAL_FRAMES;
}

/** The index of the running task's frame with this handle, or 0. */
export function locate(handle: number): number {
  const { base, top } = stack;
  // Forks made in one loop have consecutive serials.
  const guess = top - 1 - (frames[top - 1]!.serial - handle);
  if (guess >= base && guess < top && frames[guess]?.serial === handle) return guess;
  const serial = laps.serials.get(handle) ?? handle;
  const index = firstFrom(serial, base);
  return index < top && frames[index]!.serial === serial ? index : 0;
}

/** The lowest index in [from, top] above which no serial is lower than this one. */
export function firstFrom(serial: number, from: number): number {
  let low = from;
  for (let high = stack.top; low < high; ) {
    const middle = (low + high) >> 1;
    if (frames[middle]!.serial < serial) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Closes the gaps that joins out of order left in the running task's frames, and grows the stack if few did. */
function makeRoom(): void {
  let kept = stack.base;
  for (let index = kept; index < stack.top; index++) {
    const frame = frames[index]!;
    if (frame.state === FrameState.GONE) {
      frame.pushed = false;
    } else {
      frames[index] = frames[kept]!;
      frames[kept++] = frame;
    }
  }
  stack.top = kept;
  while (frames.length < 2 * kept) frames.push(new Frame());
}

/**
 * Runs when the serials are used up. Frames on the stack get negative serials, in the same order, and their
 * handles are translated. The new lap takes the widest run of numbers that contains no live handle.
 */
function startLap(): void {
  const handleOf = new Map([...laps.serials].map(([handle, serial]) => [serial, handle]));
  laps.serials.clear();
  for (let index = 1; index < stack.top; index++) {
    const frame = frames[index]!;
    const serial = index - stack.top;
    if (frame.state !== FrameState.GONE) laps.serials.set(handleOf.get(frame.serial) ?? frame.serial, serial);
    frame.serial = serial;
  }
  laps.earlier = forksMade();
  stack.serial = stack.lapEnd = 0;
  let previous = FIRST_SERIAL - 1;
  for (const handle of [...Int32Array.from(laps.serials.keys()).sort(), SERIAL_LIMIT]) {
    if (handle - previous - 1 > stack.lapEnd - stack.serial) {
      stack.serial = previous + 1;
      stack.lapEnd = handle;
    }
    previous = handle;
  }
  laps.start = stack.serial;
  beat[0] = 0;
}

/** Changes whenever `startLap` has changed the meaning of serials. */
export function currentLap(): number {
  return laps.earlier;
}
