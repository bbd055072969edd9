/**
 * A worker's FIFO, after the run queue of Go's scheduler: the owner pushes at the tail, and everyone takes
 * from the head by compare-and-swap. The tail never moves back, so one compare-and-swap can claim a whole
 * batch, which is unsafe on the deque. A thief copies slots before it claims them; the copy can be stale only
 * if the head has moved, and then the claim fails.
 *
 * Every operation takes effect in one write to each queue, so a dead owner leaves nothing to repair.
 */
import { End, OwnerEnd } from './end.js';
import { NONE } from './layout.js';

export class FifoThief extends End {
  /**
   * Claims the older half, at most `limit` ids. Returns the oldest, and appends the others to `own`, which
   * lives in the same memory.
   */
  steal(own: FifoOwner, limit: number): number {
    const { words, slots, mask } = this;
    if (Atomics.load(words, this.tailWord) === this.head) return NONE;
    const most = Math.min(limit, own.room() + 1);
    for (let losses = 0; ; losses++) {
      const head = Atomics.load(words, this.headWord);
      this.head = head;
      const length = (Atomics.load(words, this.tailWord) - head) | 0;
      if (length === 0) return NONE;
      const count = Math.min(length - (length >> 1), most);
      const id = words[slots + (head & mask)]!;
      for (let i = 1; i < count; i++) own.stage(i - 1, words[slots + ((head + i) & mask)]!);
      if (own.claim(this.headWord, head, count)) return id;
      this.backOff(losses);
    }
  }
}

export class FifoOwner extends OwnerEnd {
  /** The oldest id. */
  take(): number {
    const { words } = this;
    while (this.head !== this.tail) {
      const head = this.head;
      const next = (head + 1) | 0;
      const id = words[this.slots + (head & this.mask)]!;
      const seen = Atomics.compareExchange(words, this.headWord, head, next);
      this.head = seen === head ? next : seen;
      if (seen === head) return id;
    }
    return NONE;
  }

  /** How many ids can be staged. */
  room(): number {
    if (this.head !== this.tail) this.head = Atomics.load(this.words, this.headWord);
    return this.mask + 1 - ((this.tail - this.head) | 0);
  }

  /** Writes an id past the tail, where no thief can win it yet. */
  stage(offset: number, id: number): void {
    this.words[this.slots + ((this.tail + offset) & this.mask)] = id;
  }

  /**
   * Takes `count` ids off a victim's head and publishes the staged ones: all but the first. Both happen in
   * one function, so that a stack overflow cannot come between them.
   */
  claim(headWord: number, head: number, count: number): boolean {
    if (Atomics.compareExchange(this.words, headWord, head, (head + count) | 0) !== head) return false;
    if (count > 1) {
      this.tail = (this.tail + count - 1) | 0;
      Atomics.store(this.words, this.tailWord, this.tail);
    }
    return true;
  }
}
