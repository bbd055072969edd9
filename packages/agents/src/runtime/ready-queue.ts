// Two cache lines each, so that the two ends never share one.
const HEAD = 0;
const TAIL = 32;
const SLOTS = 64;

/** The words that a queue for this many agents takes. */
export function readyQueueWords(agents: number): number {
  return SLOTS + capacityFor(agents);
}

function capacityFor(agents: number): number {
  return 2 ** Math.ceil(Math.log2(agents + 1));
}

/**
 * The idle agents of a run, oldest first, for any thread to add and take in batches.
 *
 * An agent is in it at most once, so it cannot fill and adding is one fetch-and-add. A slot holds an agent's id
 * below the lap of its position, complemented so that zeroed memory is empty; slots are never cleared.
 */
export class ReadyQueue {
  readonly #words: Int32Array;
  readonly #base: number;
  readonly #mask: number;

  constructor(words: Int32Array, base: number, agents: number) {
    this.#words = words;
    this.#base = base;
    this.#mask = capacityFor(agents) - 1;
  }

  /** May count agents that another thread is still adding. */
  get length(): number {
    const head = Atomics.load(this.#words, this.#base + HEAD);
    return (Atomics.load(this.#words, this.#base + TAIL) - head) | 0;
  }

  /** Fills zeroed memory with the first `agents` ids, before another thread can see it. */
  start(agents: number): void {
    for (let id = 0; id < agents; id++) this.#words[this.#slotAt(id)] = this.#slotFor(id, id);
    this.#words[this.#base + TAIL] = agents;
  }

  add(id: number): void {
    this.#fill(Atomics.add(this.#words, this.#base + TAIL, 1), id);
  }

  /** Adds `ids[start]` up to `ids[end]`. */
  addAll(ids: Int32Array, start: number, end: number): void {
    if (start === end) return;
    const position = Atomics.add(this.#words, this.#base + TAIL, end - start);
    for (let i = start; i < end; i++) this.#fill(position + i - start, ids[i]!);
  }

  /** Moves up to `most` agents to `ids` and returns how many. It stops at one that is still being added. */
  take(ids: Int32Array, most: number): number {
    const words = this.#words;
    const mask = this.#mask;
    for (let head = Atomics.load(words, this.#base + HEAD); ; ) {
      let count = 0;
      for (; count < most; count++) {
        const position = head + count;
        const id = Atomics.load(words, this.#slotAt(position)) ^ (~position & ~mask);
        if ((id & ~mask) !== 0) break;
        ids[count] = id;
      }
      const found = Atomics.compareExchange(words, this.#base + HEAD, head, head + count);
      if (found === head) return count;
      head = found;
    }
  }

  #fill(position: number, id: number): void {
    Atomics.store(this.#words, this.#slotAt(position), this.#slotFor(position, id));
  }

  #slotFor(position: number, id: number): number {
    return (~position & ~this.#mask) | id;
  }

  #slotAt(position: number): number {
    return this.#base + SLOTS + (position & this.#mask);
  }
}
