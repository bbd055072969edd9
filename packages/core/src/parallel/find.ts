import { now } from '../shared/clock.js';
import type { Constant } from '../task/constant.js';
import { forkOwned, join } from '../task/fork-join.js';
import { stack, type TaskFunction, thread } from '../task/frames.js';
import { dropForks, finishFork } from '../task/settle.js';
import { copyThrown } from '../values/codec.js';
import { checkRange, nextGrain, PIECES_PER_THREAD, runLoop } from './loop.js';

/** The words of a search's board: the next index to hand out, and the lowest at which the search has ended. */
const NEXT = 0;
const LOWEST = 1;

/** How a search ended at one index. An error counts like a hit, so the lowest index decides either way. */
type Ending = { index: number; value: unknown; threw: boolean };

/** Reused, since a new shared buffer costs a message to every worker. */
const spareBoards: BigInt64Array[] = [];

export function parallelFind(start: number, end: number, fn: TaskFunction, ...args: unknown[]): unknown {
  checkRange('parallelFind', start, end);
  const board = spareBoards.pop() ?? new BigInt64Array(new SharedArrayBuffer(16));
  board[NEXT] = BigInt(start);
  board[LOWEST] = BigInt(end);
  const { threads } = thread.scheduler;
  const widest = Math.ceil((end - start) / (PIECES_PER_THREAD * threads));
  const endings = runLoop('parallelFind', [fn], args, (loop) => {
    const searchers = Array.from({ length: Math.min(threads, end - start) }, () =>
      forkOwned(findFrom as TaskFunction, [loop, board, widest]),
    );
    return searchers.reverse().map(join) as (Ending | undefined)[];
  });
  spareBoards.push(board);
  const [first] = endings.filter((ending) => ending !== undefined).sort((a, b) => a.index - b.index);
  if (first?.threw) throw first.value;
  return first?.value;
}

/** Every searcher takes its next piece from the front, so all threads work on the indexes that matter most. */
export function findFrom(loop: Constant, board: BigInt64Array, widest: number): Ending | undefined {
  for (let grain = 1; ; ) {
    stack.scope?.throwIfCancelled();
    const low = Number(Atomics.add(board, NEXT, BigInt(grain)));
    const high = Math.min(low + grain, Number(Atomics.load(board, LOWEST)));
    if (low >= high) return undefined;
    const started = now();
    const ending = findIn(loop, low, high);
    if (ending !== undefined) {
      const index = BigInt(ending.index);
      for (let lowest = Atomics.load(board, LOWEST); index < lowest; ) {
        lowest = Atomics.compareExchange(board, LOWEST, lowest, index);
      }
      return ending;
    }
    grain = Math.min(widest, nextGrain(grain, now() - started));
  }
}

function findIn({ functions, args }: Constant, low: number, high: number): Ending | undefined {
  const fn = functions[0]!;
  const { top } = stack;
  let index = low;
  try {
    for (; index < high; index++) {
      const result = args.length === 0 ? fn(index) : fn(index, ...args);
      if (result === undefined && stack.top === top) continue;
      const value = finishFork(result, fn, top);
      if (value !== undefined) return { index, value, threw: false };
    }
    return undefined;
  } catch (error) {
    dropForks(top);
    return { index, value: copyThrown(error), threw: true };
  }
}
