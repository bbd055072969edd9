/**
 * A bounded multi-producer, multi-consumer ring, after Dmitry Vyukov's "Bounded MPMC queue". A pusher claims
 * a position by compare-and-swap on the tail, writes the id, and publishes it by storing the slot's sequence
 * number. Two things differ from the original:
 *
 * - The sequence number of position p is `p | mask`: it names the lap, whatever the slot, and is never 0, so
 *   zeroed memory is an empty ring.
 * - A taker reads the id and then claims it by compare-and-swap on the head, and never writes the slot.
 *   Pushers learn of free slots from the head, now and then. That saves an atomic on each side, and a taker
 *   that dies leaves nothing behind.
 *
 * As in the original, a pusher that stalls between claiming and publishing holds up the ids behind its own.
 * One that dies there leaves a hole, which `recover` fills.
 */
import { End } from './end.js';
import { Cell, NONE, type Place } from './layout.js';

/** The host announces no claims: it runs `recover`, and its death is the pool's. */
export const NO_CLAIM_WORD = -1;

/** A stalled pusher gets this many spins, then naps of `NAP_MS` up to `PATIENCE` tries in all. */
const SPINNING_TRIES = 4;
const NAP_MS = 1;
const PATIENCE = 1000;
/** A pusher looks at the head this often. Were it once a lap, V8 would meet that code late, and deoptimise its callers. */
const LOOKAHEAD = 256;

export class Ring extends End {
  /** Where this thread announces the slot that it is trying to fill. */
  declare private readonly claimWord: number;
  /** The next position to push at, as last seen, and the first one not known to have a free slot. */
  declare private pushAt: number;
  declare private pushLimit: number;
  /** Whether another thread took since this one's previous take, so that `head` is likely to be stale. */
  declare private rivalled: boolean;

  constructor(place: Place, claimWord = NO_CLAIM_WORD, backoff = true) {
    super(place, backoff);
    this.claimWord = claimWord;
    this.pushAt = this.tail;
    this.pushLimit = this.tail;
    this.rivalled = false;
  }

  push(id: number): boolean {
    const { words, mask, claimWord } = this;
    for (let losses = 0; ; losses++) {
      if (this.pushAt === this.pushLimit && !this.findRoom()) return false;
      const position = this.pushAt;
      const next = (position + 1) | 0;
      const cell = this.cellAt(position);
      if (claimWord !== NO_CLAIM_WORD) Atomics.store(words, claimWord, cell);
      const won = Atomics.compareExchange(words, this.tailWord, position, next) === position;
      if (won) words[cell + Cell.ID] = id;
      let published = false;
      try {
        // Publishes the id to a taker's load of the sequence number.
        if (won) Atomics.store(words, cell + Cell.SEQUENCE, position | mask);
        published = true;
        if (claimWord !== NO_CLAIM_WORD) Atomics.store(words, claimWord, 0);
      } catch {
        if (won && !published) words[cell + Cell.SEQUENCE] = position | mask;
        if (claimWord !== NO_CLAIM_WORD) words[claimWord] = 0;
      }
      if (won) {
        this.pushAt = next;
        return true;
      }
      this.pushLimit = position;
      // The first loss only shows that `pushAt` was stale.
      if (losses > 0) this.backOff(losses);
    }
  }

  /** The oldest id. */
  take(): number {
    if (this.head === this.tail) {
      this.tail = Atomics.load(this.words, this.tailWord);
      if (this.head === this.tail) return NONE;
    }
    return this.takeClaimed();
  }

  /**
   * Fills the hole, if any, that a dead pusher left at `cell`, with an id that takers skip. False if another
   * worker's claim on the same slot never clears, so that the hole cannot be told from a push in progress.
   */
  recover(cell: number, claimWords: readonly number[]): boolean {
    const { words, mask } = this;
    const index = (cell - this.slots) / Cell.WORDS;
    if (index < 0 || index > mask) return true;
    const newest = (Atomics.load(words, this.tailWord) - 1) | 0;
    const position = (newest - ((newest - index) & mask)) | 0;
    // Whoever won `position` announced it first, and withdraws only after publishing.
    for (const word of claimWords) {
      for (let tries = 0; Atomics.load(words, word) === cell; tries++) {
        if (!this.outwait(word, cell, tries)) return false;
      }
    }
    if (Atomics.load(words, cell + Cell.SEQUENCE) === (position | mask)) return true;
    if (((position - Atomics.load(words, this.headWord)) | 0) < 0) return true;
    words[cell + Cell.ID] = NONE;
    Atomics.store(words, cell + Cell.SEQUENCE, position | mask);
    return true;
  }

  private takeClaimed(): number {
    const { words, mask } = this;
    if (this.rivalled) this.rivalled = this.headMoved();
    for (let tries = 0; ; tries++) {
      const head = this.head;
      const cell = this.cellAt(head);
      const sequence = Atomics.load(words, cell + Cell.SEQUENCE);
      if (sequence === (head | mask)) {
        const id = words[cell + Cell.ID]!;
        const next = (head + 1) | 0;
        const seen = Atomics.compareExchange(words, this.headWord, head, next);
        this.head = seen === head ? next : seen;
        if (seen === head && id !== NONE) return id;
        if (this.rivalled) this.backOff(tries);
        this.rivalled = true;
      } else if (!this.headMoved()) {
        this.tail = Atomics.load(words, this.tailWord);
        // With no position claimed beyond the unpublished one, no finished push is hidden.
        if (((this.tail - head) | 0) <= 1) return NONE;
        if (!this.outwait(cell + Cell.SEQUENCE, sequence, tries)) return NONE;
      }
    }
  }

  private cellAt(position: number): number {
    return this.slots + (position & this.mask) * Cell.WORDS;
  }

  private headMoved(): boolean {
    const before = this.head;
    this.head = Atomics.load(this.words, this.headWord);
    return this.head !== before;
  }

  /** Reads the tail first: if the head is then a whole lap behind it, the ring is full at that moment. */
  private findRoom(): boolean {
    const tail = Atomics.load(this.words, this.tailWord);
    const room = (Atomics.load(this.words, this.headWord) + this.mask + 1 - tail) | 0;
    this.pushAt = tail;
    this.pushLimit = (tail + Math.min(room, LOOKAHEAD)) | 0;
    return room !== 0;
  }

  /**
   * Gives a stalled pusher time to change `word`. False once it is presumed dead: only the host's event loop
   * can start the repair, so the host must get back to it.
   */
  private outwait(word: number, value: number, tries: number): boolean {
    if (tries < SPINNING_TRIES) this.backOff(tries);
    else Atomics.wait(this.words, word, value, NAP_MS);
    return tries < PATIENCE;
  }
}
