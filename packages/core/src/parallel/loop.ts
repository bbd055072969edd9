/** What the parallel loops have in common. */
import { inspect } from 'node:util';
import { skuaError } from '../errors.js';
import { NONE } from '../shared/queues.js';
import { Constant } from '../task/constant.js';
import { copyArgumentsOf, copyErrorOfFork } from '../task/copies.js';
import { checkForkable } from '../task/fork-join.js';
import { type TaskFunction, thread } from '../task/frames.js';
import { inSection } from '../task/sections.js';
import { runNested } from '../task/settle.js';
import { deepFreeze } from '../values/codec.js';

/** How long one piece of a loop should take, in milliseconds: enough to hide its cost, and quick to share. */
const PIECE_TIME = 0.05;
/** However cheap its first indexes are, a loop has this many pieces per thread, in case the others are not. */
export const PIECES_PER_THREAD = 32;

export function checkRange(operation: string, start: number, end: number): void {
  if (
    Number.isSafeInteger(start) &&
    Number.isSafeInteger(end) &&
    Number.isSafeInteger(end - start) &&
    start <= end
  ) {
    return;
  }
  throw skuaError(
    'ERR_SKUA_INVALID_ARGUMENT',
    `${operation} needs integers with start <= end, not ${inspect(start)} and ${inspect(end)}.`,
  );
}

/** Runs `body` as a task of its own, whose forks may all refer to one copy of `functions` and `args`. */
export function runLoop<T>(
  operation: string,
  functions: TaskFunction[],
  args: unknown[],
  body: (loop: Constant) => T,
): T {
  return inSection(() => {
    for (const fn of functions) checkForkable(fn, operation);
    const loop = new Constant(functions, deepFreeze(copyArgumentsOf(functions[0]!, args)));
    try {
      return runNested(body as TaskFunction, [loop]) as T;
    } catch (error) {
      // An error from a stolen piece is a copy, so every other must be one too.
      throw copyErrorOfFork(error);
    } finally {
      if (loop.record !== NONE) thread.scheduler.releaseConstant(loop);
    }
  });
}

/** The size for the next piece, given that one of `size` indexes took `elapsed` milliseconds. */
export function nextGrain(size: number, elapsed: number): number {
  return Math.max(1, Math.floor(size * Math.min(8, PIECE_TIME / elapsed)));
}

export function midpoint(low: number, high: number): number {
  return low + Math.floor((high - low) / 2);
}
