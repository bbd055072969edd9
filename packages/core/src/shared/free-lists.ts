import { Commons } from './commons.js';
import {
  Field,
  HEAP_START,
  HEAP_USED,
  HEAP_WORDS,
  HOMED_RECORDS,
  MAX_RECORDS,
  RECORD_WORDS,
  RECORDS_START,
  RECORDS_USED,
  Thread,
  threadBlock,
} from './layout.js';

/** Size class 0 is a record. Class n > 0 is a heap block of 2^(n + 6) bytes. */
export const RECORD_CLASS = 0;
export const MAX_BLOCK_BYTES = 2 ** 24;

const LAST_HOMED_RECORD = RECORDS_START + HOMED_RECORDS * RECORD_WORDS;

const isHomeless = (block: number, sizeClass: number) =>
  block > LAST_HOMED_RECORD && sizeClass === RECORD_CLASS;

export function sizeClassOf(bytes: number): number {
  return Math.max(1, 26 - Math.clz32(bytes - 1));
}

/**
 * One thread's allocator. A block belongs for good to the thread that first took it from its zone: its home.
 *
 * The home keeps a plain list per size class. Other threads push onto a second, atomic list, which the home
 * takes whole. Nobody pops a single block from a contended list, so there is no ABA problem. Both lists are
 * in the region, where a dead worker's replacement finds them.
 *
 * Were all records homed, one flood of spawns would leave none for calls ever after. So most go to the commons.
 */
export class FreeLists {
  readonly #words: Int32Array;
  readonly #thread: number;
  readonly #block: number;
  #commons: Commons | undefined;

  constructor(words: Int32Array, thread: number) {
    this.#words = words;
    this.#thread = thread;
    this.#block = threadBlock(thread);
  }

  /** The block's address in words, or 0 if its zone is full. */
  allocate(sizeClass: number): number {
    const words = this.#words;
    const head = this.#block + Thread.FREE + sizeClass;
    const block = words[head]!;
    if (block === 0) return this.#refill(sizeClass);
    words[head] = words[block + Field.LINK]!;
    return block;
  }

  free(block: number, sizeClass: number, home: number): void {
    if (home !== this.#thread || isHomeless(block, sizeClass)) {
      this.#giveAway(block, sizeClass, home);
      return;
    }
    const words = this.#words;
    const head = this.#block + Thread.FREE + sizeClass;
    words[block + Field.LINK] = words[head]!;
    words[head] = block;
  }

  #giveAway(block: number, sizeClass: number, home: number): void {
    if (isHomeless(block, sizeClass)) (this.#commons ??= new Commons(this.#words)).push(block);
    else pushLinked(this.#words, threadBlock(home) + Thread.RETURNED + sizeClass, block);
  }

  #refill(sizeClass: number): number {
    const words = this.#words;
    const block = Atomics.exchange(words, this.#block + Thread.RETURNED + sizeClass, 0);
    if (block === 0) return this.#extend(sizeClass);
    words[this.#block + Thread.FREE + sizeClass] = words[block + Field.LINK]!;
    return block;
  }

  #extend(sizeClass: number): number {
    if (sizeClass === RECORD_CLASS) {
      if (Atomics.load(this.#words, RECORDS_USED) > HOMED_RECORDS) {
        const common = (this.#commons ??= new Commons(this.#words)).pop();
        if (common !== 0) return common;
      }
      const used = this.#reserve(RECORDS_USED, 1, MAX_RECORDS);
      return used < 0 ? 0 : RECORDS_START + (used + 1) * RECORD_WORDS;
    }
    const used = this.#reserve(HEAP_USED, 16 << sizeClass, HEAP_WORDS);
    return used < 0 ? 0 : HEAP_START + used;
  }

  #reserve(counter: number, amount: number, capacity: number): number {
    for (;;) {
      const used = Atomics.load(this.#words, counter);
      if (used + amount > capacity) return -1;
      if (Atomics.compareExchange(this.#words, counter, used, used + amount) === used) return used;
    }
  }
}

/** Pushes onto a list whose one consumer takes it whole with `Atomics.exchange`. */
export function pushLinked(words: Int32Array, head: number, block: number): void {
  // A plain read is a good enough first guess: the compare-and-swap checks it.
  let expected = words[head]!;
  for (;;) {
    words[block + Field.LINK] = expected;
    const seen = Atomics.compareExchange(words, head, expected, block);
    if (seen === expected) return;
    expected = seen;
  }
}
