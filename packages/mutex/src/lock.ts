/**
 * A futex lock, after Ulrich Drepper's "Futexes Are Tricky": one compare-and-swap to take it, one exchange to
 * release it, a brief spin before sleeping, and a wake-up only when someone may be asleep. The lock word also
 * names its holder, so that the lock can be taken back from a thread that died.
 */

const FREE = 0;
/** Set in the lock word when a thread may be asleep on it. The bits above name the holder. */
const SLEEPERS = 1;
const SPINS = 40;

/** The holder that is not a worker. */
export const HOST = -1;

/**
 * How long the host waits for a lock that nobody releases. Only its event loop can learn that the holder has
 * died, so it must get back there.
 */
const HOST_PATIENCE_MS = 1000;

const signature = (holder: number) => (holder + 2) << 1;

export class Lock {
  readonly #words: Int32Array;
  readonly #word: number;
  readonly #signature: number;
  readonly #fullPatience: number;
  /** Zero after a wait has run out, so that a burst of operations waits once and not once each. */
  #patience: number;

  constructor(words: Int32Array, word: number, holder: number) {
    this.#words = words;
    this.#word = word;
    this.#signature = signature(holder);
    this.#fullPatience = holder === HOST ? HOST_PATIENCE_MS : Number.POSITIVE_INFINITY;
    this.#patience = this.#fullPatience;
  }

  /** Runs `section(words, a, b)` under the lock. Gives `refusal` if the host's patience runs out. */
  run<A, B, R>(section: (words: Int32Array, a: A, b: B) => R, a: A, b: B, refusal: R): R {
    const words = this.#words;
    if (Atomics.compareExchange(words, this.#word, FREE, this.#signature) !== FREE && !this.#contend()) {
      return refusal;
    }
    try {
      this.#patience = this.#fullPatience;
      return section(words, a, b);
    } finally {
      // Any call can overflow the stack, so the release is not a method, and has a plain store to fall back on.
      let state = SLEEPERS;
      try {
        state = Atomics.exchange(words, this.#word, FREE);
      } catch {
        words[this.#word] = FREE;
      }
      if (state & SLEEPERS) Atomics.notify(words, this.#word, 1);
    }
  }

  /** Frees the lock if `dead` holds it. Wakes everyone regardless: it may have died owing a wake-up. */
  recover(dead: number): void {
    const state = Atomics.load(this.#words, this.#word);
    if ((state & ~SLEEPERS) === signature(dead)) Atomics.store(this.#words, this.#word, FREE);
    Atomics.notify(this.#words, this.#word);
    this.#patience = this.#fullPatience;
  }

  #contend(): boolean {
    const words = this.#words;
    const word = this.#word;
    for (let spin = 0; spin < SPINS; spin++) {
      if (Atomics.load(words, word) !== FREE) continue;
      if (Atomics.compareExchange(words, word, FREE, this.#signature) === FREE) return true;
    }
    for (;;) {
      // Having slept, this thread cannot know whether others still do, so it keeps the flag set.
      const held = Atomics.compareExchange(words, word, FREE, this.#signature | SLEEPERS);
      if (held === FREE) return true;
      const flagged = held | SLEEPERS;
      if (held !== flagged && Atomics.compareExchange(words, word, held, flagged) !== held) continue;
      if (Atomics.wait(words, word, flagged, this.#patience) === 'timed-out') {
        this.#patience = 0;
        return false;
      }
    }
  }
}
