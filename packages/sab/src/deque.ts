/**
 * The work-stealing deque of Chase and Lev ("Dynamic Circular Work-Stealing Deque", SPAA 2005), with a fixed
 * capacity. Their `top` is the head here and their `bottom` the tail. `Atomics` are sequentially consistent,
 * which supplies the fences of Lê et al. ("Correct and Efficient Work-Stealing for Weak Memory Models",
 * PPoPP 2013).
 *
 * The ids sit at positions [head, tail). Only the owner writes the tail and the slots. The head only grows,
 * and only by compare-and-swap.
 *
 * Why each id leaves exactly once. Position p leaves in one of two ways:
 *
 * 1. Someone moves the head from p to p + 1. At most one compare-and-swap can.
 * 2. The owner lowers the tail to p and then sees head < p. A thief that wants p must read head = p, so after
 *    the owner's look, and then reads the tail: it sees p and gives up, or sees a later push, whose id it is
 *    entitled to. Had the owner seen head = p, a thief might have read the old tail, so the owner falls back
 *    to the first way.
 *
 * Why plain slots suffice. A push writes its slot before it stores the tail, and a thief loads the tail
 * before it reads the slot. The slot of p is rewritten only after the second way, when no thief can win p,
 * or for p + capacity, once the owner has seen the head past p. So a thief's read races with a write only
 * when its compare-and-swap is bound to fail, and then the value is dropped.
 *
 * Positions are compared by their 32-bit difference, so wrapping is harmless unless a thread stands still
 * while a position advances by an exact multiple of 2³².
 *
 * A pop that overflows the stack after lowering the tail only hides its id from thieves. The owner's own copy
 * of the tail has not moved, so its next pop finds the id, and its next push shows it again.
 */
import { End, OwnerEnd } from './end.js';
import { NONE, type Place } from './layout.js';

export class DequeOwner extends OwnerEnd {
  /** The newest id. */
  pop(): number {
    const { words, tail } = this;
    if (tail === this.head) return NONE;
    const last = (tail - 1) | 0;
    const id = words[this.slots + (last & this.mask)]!;
    // With one id at most, the tail need not move: racing for the head is one atomic instead of four.
    const alone = last === this.head;
    if (!alone) {
      Atomics.store(words, this.tailWord, last);
      this.head = Atomics.load(words, this.headWord);
      if (((last - this.head) | 0) > 0) {
        this.tail = last;
        return id;
      }
    }
    const won = Atomics.compareExchange(words, this.headWord, last, tail) === last;
    try {
      if (!alone) Atomics.store(words, this.tailWord, tail);
    } catch {
      words[this.tailWord] = tail;
    }
    this.head = tail;
    return won ? id : NONE;
  }
}

export class DequeThief extends End {
  /** The oldest id. */
  steal(): number {
    const { words } = this;
    if (Atomics.load(words, this.tailWord) === this.head) return NONE;
    for (let losses = 0; ; losses++) {
      const head = Atomics.load(words, this.headWord);
      this.head = head;
      if (((Atomics.load(words, this.tailWord) - head) | 0) <= 0) return NONE;
      const id = words[this.slots + (head & this.mask)]!;
      if (Atomics.compareExchange(words, this.headWord, head, (head + 1) | 0) === head) return id;
      this.backOff(losses);
    }
  }
}

/**
 * An owner that died in `pop` may have lowered the tail while a thief still races for that position.
 * Finishing the race retires the position, so the next owner cannot push into it. On a deque that is merely
 * empty this skips one position, harmlessly.
 */
export function recoverDeque({ words, head, tail }: Place): void {
  const last = Atomics.load(words, tail);
  if (((last - Atomics.load(words, head)) | 0) > 0) return;
  Atomics.compareExchange(words, head, last, (last + 1) | 0);
  Atomics.store(words, tail, (last + 1) | 0);
}
