import { Thread, threadBlock } from './layout.js';

const OPEN = 0;
const INSIDE = 1;
const HELD = 2;

/**
 * Keeps the host from killing a worker at a bad moment. The worker is inside its gate whenever it uses a
 * queue or claims a record. While the host holds the gate the worker cannot enter, so it cannot take on new
 * work between the host's decision and its death.
 */
export class Gate {
  readonly #words: Int32Array;
  readonly #at: number;

  constructor(words: Int32Array, worker: number) {
    this.#words = words;
    this.#at = threadBlock(worker) + Thread.GATE;
  }

  enter(): void {
    while (Atomics.compareExchange(this.#words, this.#at, OPEN, INSIDE) === HELD) {
      Atomics.wait(this.#words, this.#at, HELD);
    }
  }

  leave(): void {
    Atomics.store(this.#words, this.#at, OPEN);
  }

  tryHold(): boolean {
    return Atomics.compareExchange(this.#words, this.#at, OPEN, HELD) === OPEN;
  }

  /** Ends a hold, or resets a dead worker's gate. Says whether the worker was inside. */
  open(): boolean {
    const before = Atomics.exchange(this.#words, this.#at, OPEN);
    Atomics.notify(this.#words, this.#at);
    return before === INSIDE;
  }
}
