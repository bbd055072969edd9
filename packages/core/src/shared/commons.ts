import { COMMONS, Field } from './layout.js';

/**
 * The free records that belong to no thread: a Treiber stack. Any thread pops, so the head is 64 bits wide, an
 * address beneath a count of pushes, and a pop that was overtaken fails though the same address is back on top.
 */
export class Commons {
  readonly #words: Int32Array;
  readonly #head: BigUint64Array;

  constructor(words: Int32Array, head = new BigUint64Array(words.buffer, COMMONS * 4, 1)) {
    this.#words = words;
    this.#head = head;
  }

  push(block: number): void {
    for (;;) {
      const head = Atomics.load(this.#head, 0);
      this.#words[block + Field.LINK] = addressIn(head);
      if (this.#replace(head, (head >> 32n) + 1n, block)) return;
    }
  }

  /** A record's address, or 0. */
  pop(): number {
    for (;;) {
      const head = Atomics.load(this.#head, 0);
      const block = addressIn(head);
      if (block === 0 || this.#replace(head, head >> 32n, this.#words[block + Field.LINK]!)) return block;
    }
  }

  #replace(head: bigint, pushes: bigint, block: number): boolean {
    return Atomics.compareExchange(this.#head, 0, head, (pushes << 32n) | BigInt(block)) === head;
  }
}

function addressIn(head: bigint): number {
  return Number(BigInt.asUintN(32, head));
}
