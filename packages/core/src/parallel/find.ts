/**
 * A search goes through its range in rounds that grow, and halves each round as `parallelFor` does. A thread
 * always works on the lowest indexes that it has, and only thieves run ahead, so a hit can cancel all the
 * work above it, however deep that has got. An error counts like a hit: the lowest index decides either way.
 */
import { now } from '../shared/clock.js';
import type { Constant } from '../task/constant.js';
import { cancel, join } from '../task/fork-join.js';
import { stack, type TaskFunction, thread } from '../task/frames.js';
import { finishFork, runNested } from '../task/settle.js';
import { checkRange, forkPiece, midpoint, nextGrain, runLoop, widestPiece } from './loop.js';

/** A round's size as a share of all the rounds before it. It bounds the work that a hit makes useless. */
const GROWTH = 1 / 2;

export function parallelFind(start: number, end: number, fn: TaskFunction, ...args: unknown[]): unknown {
  checkRange('parallelFind', start, end);
  const { threads } = thread.scheduler;
  const widest = widestPiece(start, end);
  return runLoop('parallelFind', [fn], args, (loop) => {
    for (let low = start; low < end; ) {
      const perThread = Math.max(
        Math.min(loop.grain, widest),
        Math.floor(((low - start) * GROWTH) / threads),
      );
      const high = low + Math.min(perThread * threads, end - low);
      const found = findInRange(loop, low, high, widest);
      if (found !== undefined) return found;
      low = high;
    }
    return undefined;
  });
}

export function findInRange(loop: Constant, low: number, high: number, widest: number): unknown {
  if (high - low <= Math.min(loop.grain, widest)) return findInPiece(loop, low, high);
  const middle = midpoint(low, high);
  const upper = forkPiece(findInRange, [loop, middle, high, widest]);
  const found = findInRange(loop, low, middle, widest);
  if (found === undefined) return join(upper);
  cancel(upper);
  return found;
}

function findInPiece(loop: Constant, low: number, high: number): unknown {
  stack.scope?.throwIfCancelled();
  const started = now();
  const found = runNested(scan as TaskFunction, [loop.functions[0], loop.args, low, high]);
  loop.grain = nextGrain(high - low, now() - started);
  return found;
}

function scan(fn: TaskFunction, args: readonly unknown[], low: number, high: number): unknown {
  const { top } = stack;
  for (let index = low; index < high; index++) {
    const result = args.length === 0 ? fn(index) : fn(index, ...args);
    if (result === undefined && stack.top === top) continue;
    const found = finishFork(result, fn, top);
    if (found !== undefined) return found;
  }
  return undefined;
}
