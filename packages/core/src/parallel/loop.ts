/** What the parallel loops have in common. */
import { inspect } from 'node:util';
import { skuaError } from '../errors.js';
import { NONE } from '../shared/queues.js';
import { Constant } from '../task/constant.js';
import { copyArgumentsOf, copyErrorOfFork } from '../task/copies.js';
import { checkForkable, forkOwned } from '../task/fork-join.js';
import { boundaryOf, hold, stack, type TaskFunction, thread } from '../task/frames.js';
import { inSection } from '../task/sections.js';
import { runNested } from '../task/settle.js';
import { deepFreeze } from '../values/deep.js';

/** How long one piece of a loop should take, in milliseconds: enough to hide its cost, and quick to share. */
const PIECE_TIME = 0.25;
/** However cheap its first indexes are, a loop has this many pieces per thread, in case the others are not. */
const PIECES_PER_THREAD = 32;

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

/** Forks a piece of a loop. It is held from the start, so that its join does not copy its result again. */
export function forkPiece(
  piece: (loop: Constant, ...args: never) => unknown,
  args: [Constant, ...unknown[]],
): number {
  const handle = forkOwned(piece as TaskFunction, args);
  hold(stack.top, boundaryOf(stack.top));
  return handle;
}

/** The most indexes that one piece of a range may have. */
export function widestPiece(start: number, end: number): number {
  return Math.ceil((end - start) / (PIECES_PER_THREAD * thread.scheduler.threads));
}

/** The size for the next piece, given that one of `size` indexes took `elapsed` milliseconds. */
export function nextGrain(size: number, elapsed: number): number {
  return Math.max(1, Math.floor(size * Math.min(8, PIECE_TIME / elapsed)));
}

export function midpoint(low: number, high: number): number {
  return low + Math.floor((high - low) / 2);
}
