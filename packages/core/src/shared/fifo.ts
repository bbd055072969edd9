/** A queue for one thread. `Array.prototype.shift` takes linear time on a long array; this does not. */
export class Fifo<T> {
  #incoming: T[] = [];
  #outgoing: T[] = [];

  get size(): number {
    return this.#incoming.length + this.#outgoing.length;
  }

  push(value: T): void {
    this.#incoming.push(value);
  }

  /** Puts back a value that was just taken. */
  unshift(value: T): void {
    this.#outgoing.push(value);
  }

  shift(): T | undefined {
    if (this.#outgoing.length === 0) {
      if (this.#incoming.length <= 1) return this.#incoming.pop();
      const emptied = this.#outgoing;
      this.#outgoing = this.#incoming.reverse();
      this.#incoming = emptied;
    }
    return this.#outgoing.pop();
  }
}
