export enum Span {
  CALL = 0,
  FORK = 1,
  SPAWN = 2,
  STEAL = 3,
  PARK = 4,
}

export interface TraceEntry {
  readonly span: number;
  /** A task's id, or for a steal the victim. */
  readonly subject: number;
  readonly start: number;
  readonly end: number;
}

/** How many of its latest entries each worker keeps. */
const CAPACITY = 2 ** 16;
const ENTRY_DOUBLES = 4;
const HEADER_BYTES = 128;
const RING_BYTES = HEADER_BYTES + CAPACITY * ENTRY_DOUBLES * 8;

/** One worker's trace. The worker writes, and the host may read at any time. */
export class TraceRing {
  readonly #written: Uint32Array;
  readonly #entries: Float64Array;

  static allocate(workers: number): SharedArrayBuffer {
    return new SharedArrayBuffer(workers * RING_BYTES);
  }

  constructor(buffer: SharedArrayBuffer, worker: number) {
    this.#written = new Uint32Array(buffer, worker * RING_BYTES, 1);
    this.#entries = new Float64Array(buffer, worker * RING_BYTES + HEADER_BYTES, CAPACITY * ENTRY_DOUBLES);
  }

  add(span: number, subject: number, start: number, end: number): void {
    const written = this.#written[0]!;
    const at = (written % CAPACITY) * ENTRY_DOUBLES;
    this.#entries[at] = span;
    this.#entries[at + 1] = subject;
    this.#entries[at + 2] = start;
    this.#entries[at + 3] = end;
    Atomics.store(this.#written, 0, written + 1);
  }

  /** Oldest first, without the entries that the worker overwrote during the copy. */
  read(): TraceEntry[] {
    const before = Atomics.load(this.#written, 0);
    const copied = this.#entries.slice();
    const overwritten = ((Atomics.load(this.#written, 0) - before) >>> 0) + 1;
    const entries: TraceEntry[] = [];
    for (let age = overwritten; age < CAPACITY; age++) {
      const at = ((before + age) % CAPACITY) * ENTRY_DOUBLES;
      const end = copied[at + 3]!;
      if (end !== 0)
        entries.push({ span: copied[at]!, subject: copied[at + 1]!, start: copied[at + 2]!, end });
    }
    return entries;
  }
}
