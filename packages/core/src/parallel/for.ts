import { skuaError } from '../errors.js';
import { now } from '../shared/clock.js';
import type { Constant } from '../task/constant.js';
import { join } from '../task/fork-join.js';
import type { TaskFunction } from '../task/frames.js';
import { runNested } from '../task/settle.js';
import { holdsPrivateMemory } from '../values/deep.js';
import { checkRange, forkPiece, midpoint, nextGrain, runLoop, widestPiece } from './loop.js';

export function parallelFor(start: number, end: number, fn: TaskFunction, ...args: unknown[]): void {
  checkRange('parallelFor', start, end);
  if (holdsPrivateMemory(args)) {
    throw skuaError(
      'ERR_SKUA_NOT_SHARED',
      `parallelFor of '${fn?.name}' was given a buffer or view that is not shared, so writes to it would be lost. Make it with sharedArray.`,
    );
  }
  const widest = widestPiece(start, end);
  runLoop('parallelFor', [fn], args, (loop) => {
    if (start < end) forRange(loop, start, end, widest);
  });
}

/** Halves the range until it is no wider than the grain, which each thread learns from the pieces it times. */
export function forRange(loop: Constant, low: number, high: number, widest: number): void {
  if (high - low > Math.min(loop.grain, widest)) {
    const middle = midpoint(low, high);
    const upper = forkPiece(forRange, [loop, middle, high, widest]);
    forRange(loop, low, middle, widest);
    join(upper);
    return;
  }
  const started = now();
  runNested(loop.functions[0]!, [low, high, ...loop.args]);
  loop.grain = nextGrain(high - low, now() - started);
}
