/**
 * A worker's FIFO, after the run queue of Go's scheduler: the owner pushes at the tail, and everyone takes
 * from the head by compare-and-swap. The tail never moves back, so one compare-and-swap can claim a whole
 * batch, which is unsafe on the deque.
 *
 * A thief copies a batch before it claims it. A slot is rewritten only once the head has passed it, so the
 * part of the copy that is still at or past the head is good. Go starts again when the head has moved; here
 * the thief claims that part, since an owner of tiny tasks moves the head faster than anyone can copy.
 *
 * Every operation takes effect in one write to each queue, so a dead owner leaves nothing to repair.
 */
import { End, OwnerEnd } from './end.js';
import { NONE } from './layout.js';

export class FifoThief extends End {
  /**
   * Claims the older half, or as much of it as `batch` holds. Returns the oldest id, and appends the others to
   * `own`, which lives in the same memory.
   */
  steal(own: FifoOwner, batch: Int32Array): number {
    const { words, slots, mask } = this;
    if (Atomics.load(words, this.tailWord) === this.head) return NONE;
    const most = Math.min(batch.length, own.room() + 1);
    for (let losses = 0; ; losses++) {
      const head = Atomics.load(words, this.headWord);
      this.head = head;
      const length = (Atomics.load(words, this.tailWord) - head) | 0;
      if (length === 0) return NONE;
      const count = Math.min(length - (length >> 1), most);
      for (let i = 0; i < count; i++) batch[i] = words[slots + ((head + i) & mask)]!;
      const id = own.adopt(this.headWord, head, batch, count);
      if (id !== NONE) return id;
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

  /** How many ids fit. */
  room(): number {
    if (this.head !== this.tail) this.head = Atomics.load(this.words, this.headWord);
    return this.mask + 1 - ((this.tail - this.head) | 0);
  }

  /**
   * Claims what is left of `batch`, a copy of a victim's ids from position `first` on. Returns the oldest and
   * queues the others. Both happen in one function, so that a stack overflow cannot come between them.
   */
  adopt(headWord: number, first: number, batch: Int32Array, count: number): number {
    const { words, slots, mask } = this;
    const end = (first + count) | 0;
    for (let gone = 0; gone >= 0 && gone < count; ) {
      const head = (first + gone) | 0;
      const seen = Atomics.compareExchange(words, headWord, head, end);
      if (seen === head) {
        let tail = this.tail;
        for (let i = gone + 1; i < count; i++, tail = (tail + 1) | 0)
          words[slots + (tail & mask)] = batch[i]!;
        try {
          if (tail !== this.tail) Atomics.store(words, this.tailWord, tail);
        } catch {
          words[this.tailWord] = tail;
        }
        this.tail = tail;
        return batch[gone]!;
      }
      gone = (seen - first) | 0;
    }
    return NONE;
  }
}
