// A leak, or a counter that is about to wrap, cannot be seen through the public interface. These look inside.
import { expect, vi } from 'vitest';
import { RECORD_CLASS } from '../../packages/core/src/shared/free-lists.js';
import {
  COMMONS,
  Field,
  HEAP_USED,
  HOST,
  HOST_TAG,
  RECORDS_USED,
  REGION_BYTES,
  Thread,
  threadBlock,
} from '../../packages/core/src/shared/layout.js';
import { Records } from '../../packages/core/src/shared/records.js';

const SIZE_CLASSES = Thread.RETURNED - Thread.FREE;

/** The pool's shared memory, which `stats` reads. */
export function regionOf(pool): Int32Array {
  const load = vi.spyOn(Atomics, 'load');
  pool.stats();
  const [words] = load.mock.calls.find(([array]) => array.byteLength === REGION_BYTES)!;
  load.mockRestore();
  return words as Int32Array;
}

/** What the region has handed out and not got back. It is exact only while the pool is at rest. */
export function census(words: Int32Array) {
  let live = 0;
  new Records(words, HOST_TAG).scan(() => live++);
  const missing = { records: words[RECORDS_USED], heapWords: words[HEAP_USED] };
  const count = (head: number, sizeClass: number) => {
    // A list that loops ends up with a negative count.
    for (
      let at = words[head];
      at !== 0 && (missing.records | missing.heapWords) >= 0;
      at = words[at + Field.LINK]
    ) {
      if (sizeClass === RECORD_CLASS) missing.records--;
      else missing.heapWords -= 16 << sizeClass;
    }
  };
  count(COMMONS, RECORD_CLASS);
  for (let thread = 0; thread <= HOST; thread++) {
    for (let sizeClass = 0; sizeClass < SIZE_CLASSES; sizeClass++) {
      count(threadBlock(thread) + Thread.FREE + sizeClass, sizeClass);
      count(threadBlock(thread) + Thread.RETURNED + sizeClass, sizeClass);
    }
  }
  return { live, ...missing };
}

export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 2 });

/** Every record and every heap block returns to a free list, and no call is counted as queued or running. */
export async function expectNoLeak(pool, setAside = {}): Promise<void> {
  const words = regionOf(pool);
  await eventually(() => census(words)).toEqual({ live: 0, records: 0, heapWords: 0, ...setAside });
  expect(pool.stats()).toMatchObject({ queued: 0, running: 0 });
}
