/** After this many failures in a row, a thread tries one spin in 2^n waits. */
const MAX_FAILURES = 7;

/**
 * Decides whether a thread spins before it parks. A spin saves a wake-up of tens of microseconds. It is wasted
 * under light load, and worse than wasted when the awaited thread needs this very core, so a thread spins only
 * while its waits are short, and less and less often while its spins fail.
 */
export class SpinPolicy {
  readonly #shortWait: number;
  #lastWaitWasShort = true;
  #failures = 0;
  #skips = 0;

  /** `shortWait` is in milliseconds. */
  constructor(shortWait: number) {
    this.#shortWait = shortWait;
  }

  /** Asked once per wait. */
  shouldSpin(): boolean {
    if (!this.#lastWaitWasShort) return false;
    if (this.#skips === 0) return true;
    this.#skips--;
    return false;
  }

  spun(succeeded: boolean): void {
    this.#failures = succeeded ? 0 : Math.min(this.#failures + 1, MAX_FAILURES);
    // One failure means little: every burst ends with one.
    this.#skips = this.#failures < 2 ? 0 : 1 << this.#failures;
  }

  waited(milliseconds: number): void {
    this.#lastWaitWasShort = milliseconds < this.#shortWait;
  }
}
