import type { Constant } from '../task/constant.js';
import { copyResultOf } from '../task/copies.js';
import { forkOwned, join } from '../task/fork-join.js';
import type { TaskFunction } from '../task/frames.js';
import { runNested } from '../task/settle.js';
import { checkRange, midpoint, runLoop } from './loop.js';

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
    reduceRange(loop, start, end, depthFor(end - start)),
  );
}

export function reduceRange(loop: Constant, low: number, high: number, depth: number): unknown {
  if (depth === 0 || high - low <= 1) return resultOf(loop.functions[0]!, [low, high, ...loop.args]);
  const middle = midpoint(low, high);
  const upper = forkOwned(reduceRange as TaskFunction, [loop, middle, high, depth - 1]);
  const lower = reduceRange(loop, low, middle, depth - 1);
  return resultOf(loop.functions[1]!, [lower, join(upper)]);
}

function resultOf(fn: TaskFunction, args: unknown[]): unknown {
  return copyResultOf(fn, runNested(fn, args));
}
