import type { Place } from './layout.js';

const MAX_BACKOFF_STEP = 6;
const SPINS_PER_STEP = 16;

/**
 * One thread's end of one queue: where the queue is, and the positions that this thread last saw there.
 * An atomic access costs ten times a field's, so each end asks shared memory only for what may have changed.
 *
 * Any call can overflow the stack, a call to `Atomics` included. An operation that throws must have moved no
 * id, so a store that follows the deciding compare-and-swap falls back to a plain one, which cannot throw.
 */
export class End {
  // `declare`: a field that is not first set to undefined stays an unboxed integer in V8.
  declare protected readonly words: Int32Array;
  declare protected readonly headWord: number;
  declare protected readonly tailWord: number;
  declare protected readonly slots: number;
  declare protected readonly mask: number;
  declare private readonly spins: number;
  /** Never ahead of the shared head. */
  declare protected head: number;
  declare protected tail: number;

  constructor({ words, head, tail, slots, capacity }: Place, backoff = true) {
    this.words = words;
    this.headWord = head;
    this.tailWord = tail;
    this.slots = slots;
    this.mask = (capacity - 1) | 0;
    this.spins = backoff ? SPINS_PER_STEP : 0;
    this.head = Atomics.load(words, head);
    this.tail = Atomics.load(words, tail);
  }

  /** One load while nothing has been pushed since the last look. */
  isEmpty(): boolean {
    const tail = Atomics.load(this.words, this.tailWord);
    if (tail === this.head) return true;
    this.head = Atomics.load(this.words, this.headWord);
    return ((tail - this.head) | 0) <= 0;
  }

  /** Keeps off the contended cache line, twice as long after each lost race. */
  protected backOff(losses: number): void {
    for (let spin = this.spins << Math.min(losses, MAX_BACKOFF_STEP); spin > 0; spin--);
  }
}

/** The end of a queue that only one thread pushes to. It alone writes the tail, so `tail` is exact. */
export class OwnerEnd extends End {
  push(id: number): boolean {
    const { words, tail, mask } = this;
    if (((tail - this.head) | 0) > mask) {
      this.head = Atomics.load(words, this.headWord);
      if (((tail - this.head) | 0) > mask) return false;
    }
    words[this.slots + (tail & mask)] = id;
    const next = (tail + 1) | 0;
    // Publishes the slot to a thief's load of the tail.
    Atomics.store(words, this.tailWord, next);
    this.tail = next;
    return true;
  }
}
