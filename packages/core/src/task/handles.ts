/** A handle is a serial number, so that a used one cannot be mistaken for the fork that now has its frame. */
import { ageFrames } from './ageing.js';
import { boundaryOf, type Frame, hold, index, isBoundary, Key, ROOT, stack } from './frames.js';
import { beat } from './setup.js';

/** Small numbers are never handles, and V8 never has to box one. */
const FIRST_SERIAL = 2 ** 20;
const SERIAL_LIMIT = 2 ** 30 - 1;
export const FORKS_PER_BEAT = 16_384;
/** How many frames a join looks through before it turns to the cached boundary or the index. */
const NEARBY = 16;

// Threads start at random serials, so that one thread's handle means nothing on another.
stack.serial = (FIRST_SERIAL + Math.random() * 2 ** 29) | 0;

/** The run of serials in use. The beat never lies beyond its end, so the fast path need not test for that. */
const lap = { start: stack.serial, end: SERIAL_LIMIT, earlierForks: 0, forksAtAgeing: 0 };

export function forksMade(): number {
  return lap.earlierForks + stack.serial - lap.start;
}

/** Lets forks take the fast path until the next beat. */
export function setNextBeat(): void {
  if (forksMade() - lap.forksAtAgeing >= FORKS_PER_BEAT) {
    lap.forksAtAgeing = forksMade();
    ageFrames();
  }
  Atomics.store(beat, 0, Math.min(stack.serial + FORKS_PER_BEAT, lap.end));
}

export function nextHandle(): number {
  if (stack.serial >= lap.end) startLap();
  return stack.serial++;
}

const handleOf = (frame: Frame) => (frame.key === Key.HELD ? frame.handle : frame.key);

/** The running task's frame with this handle. */
export function locate(handle: number): Frame | undefined {
  let frame = stack.top;
  for (let steps = 0; steps < NEARBY; steps++) {
    if (isBoundary(frame)) return undefined;
    if (handleOf(frame) === handle) return frame;
    frame = frame.previous;
  }
  const boundary = boundaryOf(stack.top);
  if (handleOf(boundary.next) === handle) return boundary.next;
  for (
    frame = stack.top;
    frame !== boundary && !(frame.key === Key.HELD && frame.indexed);
    frame = frame.previous
  ) {
    index.set(hold(frame, boundary).handle, frame);
    frame.indexed = true;
  }
  const found = index.get(handle);
  return found?.boundary === boundary ? found : undefined;
}

/** The same, quickly, for the usual orders of joining and a fork that is still on the fast path. */
export function locatePrivate(handle: number): Frame | undefined {
  const { top } = stack;
  // Forks made in one loop have consecutive handles, so a distant one is likely to be the oldest.
  if (top.key - handle > 4) {
    const oldest = (top.boundaryFor === top.key ? top.boundary : boundaryOf(top)).next;
    if (oldest.key === handle) return oldest;
  }
  for (let frame = top, steps = 0; frame.key > 0 && steps < NEARBY; frame = frame.previous, steps++) {
    if (frame.key === handle) return frame;
  }
  return undefined;
}

/** Goes on with the widest run of serials that contains no live handle. */
function startLap(): void {
  const live = [SERIAL_LIMIT];
  for (let frame = stack.top; frame !== ROOT; frame = frame.previous) {
    if (!isBoundary(frame)) live.push(handleOf(frame));
  }
  for (let frame = ROOT; frame.next !== frame; frame = frame.next) frame.boundaryFor = 0;
  lap.earlierForks = forksMade();
  lap.start = lap.end = 0;
  let previous = FIRST_SERIAL - 1;
  for (const handle of Int32Array.from(live).sort()) {
    if (handle - previous - 1 > lap.end - lap.start) {
      lap.start = previous + 1;
      lap.end = handle;
    }
    previous = Math.max(previous, handle);
  }
  stack.serial = lap.start;
  beat[0] = 0;
}
