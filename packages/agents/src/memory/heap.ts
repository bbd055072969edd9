/**
 * A lock-free allocator over a fixed region of shared memory.
 *
 * A record is a chain of equal chunks, so freed memory serves a record of any size and nothing fragments.
 * Each chunk has a state word, and there is no free list: threads share no hot word, and a thread that dies
 * takes with it only the record it was holding.
 */

const CHUNK_SHIFT = 4;
/** An address is the index of a chunk's first word, so its low bits are free to carry flags. 0 is no address. */
export const CHUNK_WORDS = 1 << CHUNK_SHIFT;
/** Holds the address of the next chunk of the record, or 0. */
const MORE = 0;
/** Word `i` of a record lies at `address + BODY + i` for as long as that is inside the first chunk. */
export const BODY = 1;
const BODY_WORDS = CHUNK_WORDS - BODY;

/** The largest region whose addresses fit beside a tag in a cell. */
export const MAX_BYTES = 2 ** 30;

// A state word is a phase below a tag, which goes up each time the chunk is freed.
const FREE = 0;
const LIVE = 1;
const RETIRED = 2;
/** Retired, and claimed by the thread that is about to free it. So a retired record never looks live again. */
const RECLAIMED = 3;
const PHASE_BITS = 2;
const PHASE_MASK = (1 << PHASE_BITS) - 1;
const NEXT_TAG = 1 << PHASE_BITS;

/** Chunks are searched, and reclaimed, this many at a time. */
const WINDOW = 32;

export interface HeapLayout {
  /** Index of the first state word. */
  readonly states: number;
  /** Address of the first chunk. */
  readonly base: number;
  readonly chunks: number;
}

/** Lays a heap out over the words from `start` to `end`. */
export function heapLayout(start: number, end: number): HeapLayout {
  const chunks = Math.floor((end - start - CHUNK_WORDS) / (CHUNK_WORDS + 1));
  return { states: start, base: Math.ceil((start + chunks) / CHUNK_WORDS) * CHUNK_WORDS, chunks };
}

export interface HeapOptions {
  /** The error to throw when a record does not fit. */
  readonly full: () => Error;
  /** The addresses that some thread may be reading, though retired. */
  readonly guarded?: () => readonly number[];
}

export class Heap {
  readonly #words: Int32Array;
  readonly #layout: HeapLayout;
  readonly #options: HeapOptions;
  readonly #windowMask: number;
  readonly #stride: number;
  #window: number;
  #chunk = 0;
  #windowEnd = 0;

  constructor(words: Int32Array, layout: HeapLayout, options: HeapOptions) {
    this.#words = words;
    this.#layout = layout;
    this.#options = options;
    const seed = Math.floor(Math.random() * 2 ** 30);
    // An odd stride visits every window of a power-of-two ring once. A random one keeps handles apart.
    this.#windowMask = 2 ** Math.ceil(Math.log2(Math.ceil(layout.chunks / WINDOW))) - 1;
    this.#stride = (Math.imul(seed, 0x9e3779b1) >>> 12) | 1;
    this.#window = seed & this.#windowMask;
  }

  /** Copies `count` words into a new record, which the caller owns, and returns its address. */
  write(source: Int32Array, count: number): number {
    if (count > this.#layout.chunks * BODY_WORDS) throw this.#options.full();
    const words = this.#words;
    let first = 0;
    for (let last = 0, from = 0; from < count; from += BODY_WORDS) {
      const chunk = this.#claim();
      if (chunk === 0) {
        this.free(first);
        throw this.#options.full();
      }
      words[chunk + MORE] = 0;
      this.#fill(chunk, source, from, count);
      if (last === 0) first = chunk;
      else words[last + MORE] = chunk;
      last = chunk;
    }
    return first;
  }

  /** Replaces a record that nobody else can reach: in place where both take one chunk. Returns the address. */
  rewrite(address: number, source: Int32Array, count: number): number {
    if (count <= BODY_WORDS && this.#words[address + MORE] === 0) {
      this.#fill(address, source, 0, count);
      return address;
    }
    const moved = this.write(source, count);
    this.free(address);
    return moved;
  }

  /** One word of a record's first chunk. */
  word(address: number, index: number): number {
    return this.#words[address + BODY + index]!;
  }

  /** Copies the first `count` words of a record. */
  read(address: number, target: Int32Array, count: number): void {
    const words = this.#words;
    for (let i = 0, chunk = address; i < count; chunk = words[chunk + MORE]!) {
      const end = Math.min(count, i + BODY_WORDS);
      for (let at = chunk + BODY; i < end; ) target[i++] = words[at++]!;
    }
  }

  /** Whether words `from` to `count` of a record equal those of `source`. `from` lies in the first chunk. */
  matches(address: number, source: Int32Array, from: number, count: number): boolean {
    const words = this.#words;
    for (let i = from, chunk = address, at = BODY + from; i < count; i++, at++) {
      if (at === CHUNK_WORDS) {
        chunk = words[chunk + MORE]!;
        at = BODY;
      }
      if (words[chunk + at] !== source[i]) return false;
    }
    return true;
  }

  /** Tells a record from the earlier ones at the same address. */
  tagOf(address: number): number {
    return Atomics.load(this.#words, this.#stateOf(address)) >>> PHASE_BITS;
  }

  /** Whether the record that had this tag has been neither retired nor freed. */
  isLive(address: number, tag: number): boolean {
    return Atomics.load(this.#words, this.#stateOf(address)) === ((tag << PHASE_BITS) | LIVE);
  }

  /** Frees a record that no other thread can be reading. */
  free(address: number): void {
    this.#freeFrom(address, LIVE);
  }

  /** Gives up a record that can no longer be found, for any thread to free once it is not guarded. */
  retire(address: number): void {
    Atomics.add(this.#words, this.#stateOf(address), RETIRED - LIVE);
  }

  /** `phase` is that of the first chunk. The others are live. */
  #freeFrom(address: number, phase: number): void {
    for (let chunk = address; chunk !== 0; ) {
      const more = this.#words[chunk + MORE]!;
      Atomics.add(this.#words, this.#stateOf(chunk), NEXT_TAG + FREE - (chunk === address ? phase : LIVE));
      chunk = more;
    }
  }

  #stateOf(address: number): number {
    return this.#layout.states + ((address - this.#layout.base) >> CHUNK_SHIFT);
  }

  #addressOf(chunk: number): number {
    return this.#layout.base + (chunk << CHUNK_SHIFT);
  }

  #fill(chunk: number, source: Int32Array, from: number, count: number): void {
    const words = this.#words;
    const end = Math.min(count, from + BODY_WORDS);
    for (let i = from, at = chunk + BODY; i < end; ) words[at++] = source[i++]!;
  }

  /** Takes one free chunk, or returns 0 after a whole lap that found nothing to take or to reclaim. */
  #claim(): number {
    const words = this.#words;
    const { states, chunks } = this.#layout;
    for (let barren = 0; ; this.#chunk++) {
      while (this.#chunk >= this.#windowEnd) {
        if (barren++ > this.#windowMask) return 0;
        this.#window = (this.#window + this.#stride) & this.#windowMask;
        this.#chunk = this.#window * WINDOW;
        this.#windowEnd = Math.min(chunks, this.#chunk + WINDOW);
      }
      const at = states + this.#chunk;
      let state = Atomics.load(words, at);
      if ((state & PHASE_MASK) === RETIRED && this.#reclaim()) {
        barren = 0;
        state = Atomics.load(words, at);
      }
      if (
        (state & PHASE_MASK) === FREE &&
        Atomics.compareExchange(words, at, state, state + LIVE) === state
      ) {
        return this.#addressOf(this.#chunk++);
      }
    }
  }

  /** Frees the unguarded retired records in the rest of the window. Returns whether there were any. */
  #reclaim(): boolean {
    const words = this.#words;
    const { states } = this.#layout;
    const first = this.#chunk;
    const seen: number[] = [];
    for (let chunk = first; chunk < this.#windowEnd; chunk++) seen.push(Atomics.load(words, states + chunk));
    // Only guards read after a record was seen retired can vouch for it.
    const guarded = this.#options.guarded?.() ?? [];
    let any = false;
    for (let i = 0; i < seen.length; i++) {
      const state = seen[i]!;
      const address = this.#addressOf(first + i);
      if ((state & PHASE_MASK) !== RETIRED || guarded.includes(address)) continue;
      any = true;
      // The tag fails this swap if the chunk has been reused and retired again since it was seen.
      const owned = state - RETIRED + RECLAIMED;
      if (Atomics.compareExchange(words, states + first + i, state, owned) === state) {
        this.#freeFrom(address, RECLAIMED);
      }
    }
    return any;
  }
}
