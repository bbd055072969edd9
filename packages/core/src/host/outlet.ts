import { Fifo } from '../shared/fifo.js';

export interface Supplier {
  /** The consumer has taken a value. */
  consumed(): void;
  /** The consumer wants no more. Resolves when the supplier has stopped. */
  stop(): Promise<unknown> | undefined;
}

const DONE: IteratorReturnResult<undefined> = Object.freeze({ done: true, value: undefined });

interface Waiter {
  resolve(result: IteratorResult<unknown>): void;
  reject(reason: unknown): void;
}

/** The async iterator that `mapStream` and `iterate` return. Values come before the error that follows them. */
export class Outlet implements AsyncIterableIterator<unknown> {
  readonly #supplier: Supplier;
  readonly #signal: AbortSignal | undefined;
  #values = new Fifo<unknown>();
  readonly #waiters = new Fifo<Waiter>();
  #ended = false;
  #failure: { readonly reason: unknown } | undefined;

  /** The supplier stops by itself when `signal` aborts. The outlet only drops the values that are left. */
  constructor(supplier: Supplier, signal?: AbortSignal) {
    this.#supplier = supplier;
    this.#signal = signal;
  }

  /** An iterator whose first `next` rejects. */
  static failed(reason: unknown): Outlet {
    const outlet = new Outlet({ consumed() {}, stop: () => undefined });
    outlet.end({ reason });
    return outlet;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<unknown>> {
    if (this.#values.size > 0 && this.#signal?.aborted) {
      this.#values = new Fifo();
      this.#failure ??= { reason: this.#signal.reason };
    }
    if (this.#values.size > 0) {
      const value = this.#values.shift();
      this.#supplier.consumed();
      return Promise.resolve({ done: false, value });
    }
    return new Promise((resolve, reject) => {
      this.#waiters.push({ resolve, reject });
      if (this.#ended) this.#release();
    });
  }

  async return(): Promise<IteratorResult<unknown>> {
    this.#values = new Fifo();
    this.#failure = undefined;
    this.end(undefined);
    await this.#supplier.stop();
    return DONE;
  }

  push(value: unknown): void {
    if (this.#ended) return;
    const waiter = this.#waiters.shift();
    if (waiter === undefined) {
      this.#values.push(value);
    } else {
      waiter.resolve({ done: false, value });
      this.#supplier.consumed();
    }
  }

  end(failure: { readonly reason: unknown } | undefined): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#failure ??= failure;
    this.#release();
  }

  #release(): void {
    for (let waiter = this.#waiters.shift(); waiter !== undefined; waiter = this.#waiters.shift()) {
      if (this.#failure === undefined) waiter.resolve(DONE);
      else waiter.reject(this.#failure.reason);
      this.#failure = undefined;
    }
  }
}
