import { now } from '../shared/clock.js';
import type { Constant } from '../task/constant.js';
import { copyResultOf } from '../task/copies.js';
import { join } from '../task/fork-join.js';
import type { TaskFunction } from '../task/frames.js';
import { runNested } from '../task/settle.js';
import { checkRange, forkPiece, midpoint, nextGrain, runLoop, widestPiece } from './loop.js';

/** The tree has at most 2^depth leaves. It depends on the range alone, so results are the same everywhere. */
function depthFor(length: number): number {
  return length < 2 ** 24 ? 8 : 10;
}

export function parallelReduce(
  start: number,
  end: number,
  fn: TaskFunction,
  combine: TaskFunction,
  ...args: unknown[]
): unknown {
  checkRange('parallelReduce', start, end);
  return runLoop('parallelReduce', [fn, combine], args, (loop) =>
    reduceRange(loop, start, end, depthFor(end - start), widestPiece(start, end)),
  );
}

/** The grain decides which subtrees are forked, and has no effect on the tree. */
export function reduceRange(
  loop: Constant,
  low: number,
  high: number,
  depth: number,
  widest: number,
): unknown {
  if (isLeaf(low, high, depth) || high - low <= Math.min(loop.grain, widest)) {
    const started = now();
    const result = reduceHere(loop, low, high, depth);
    loop.grain = nextGrain(high - low, now() - started);
    return result;
  }
  const middle = midpoint(low, high);
  const upper = forkPiece(reduceRange, [loop, middle, high, depth - 1, widest]);
  const lower = reduceRange(loop, low, middle, depth - 1, widest);
  return resultOf(loop.functions[1]!, [lower, join(upper)]);
}

function reduceHere(loop: Constant, low: number, high: number, depth: number): unknown {
  if (isLeaf(low, high, depth)) return resultOf(loop.functions[0]!, [low, high, ...loop.args]);
  const middle = midpoint(low, high);
  const lower = reduceHere(loop, low, middle, depth - 1);
  return resultOf(loop.functions[1]!, [lower, reduceHere(loop, middle, high, depth - 1)]);
}

function isLeaf(low: number, high: number, depth: number): boolean {
  return depth === 0 || high - low <= 1;
}

function resultOf(fn: TaskFunction, args: unknown[]): unknown {
  return copyResultOf(fn, runNested(fn, args));
}
