import { threadId } from 'node:worker_threads';
import { skuaError } from '@skua/core/values';
import { Heap } from '../memory/heap.js';
import { Hazards } from './hazards.js';
import type { BoardLayout } from './layout.js';
import { Table } from './table.js';

/** Threads start among this many slots, which keeps them apart and the scan for guards short. */
const FIRST_SLOTS = 16;

/** One handle's way into a blackboard's memory. */
export interface Parts {
  readonly heap: Heap;
  readonly table: Table;
}

/** `words` and `cells` view the same memory. */
export function assemble(
  words: Int32Array,
  cells: BigInt64Array,
  layout: BoardLayout,
  thread = threadId,
): Parts {
  const hazards = new Hazards(words, layout.hazards, thread % FIRST_SLOTS);
  const heap = new Heap(words, layout.heap, {
    guarded: () => hazards.guarded(),
    full: () =>
      skuaError(
        'ERR_SKUA_BOARD_FULL',
        `The blackboard's ${words.byteLength} bytes have no room for this write, so nothing was changed. ` +
          'Delete keys, or create the board with more `bytes`.',
      ),
  });
  return { heap, table: new Table(words, cells, layout.table, heap, hazards) };
}
