// The shapes that a pool's threads use most, in shared memory, so that a message needs only an entry's number.
//
// Entries are never changed or freed. Each has one writer, and reaches a reader along with the first message that
// names it, so the release of that message covers it. Once the table is full, new shapes are spelled out.
import { parseShape, type ReadShape, type WrittenShape } from './shapes.js';

/** An entry is the size of a shape, and then its words. The first word of entry 0 counts the others. */
const ENTRY_WORDS = 128;
export const NO_ENTRY = 0;

let tableCount = 0;

/** One thread's view of the table. */
export class ShapeTable {
  readonly #words: Int32Array;
  /** A shape remembers its last table by this number, since a reference would keep a closed pool's memory. */
  readonly #serial = ++tableCount;
  readonly #entries = new Map<WrittenShape, number>();
  readonly #shapes: (ReadShape | undefined)[] = [];
  #isFull = false;

  /** `words` starts as zeros. */
  constructor(words: Int32Array) {
    this.#words = words;
  }

  entryOf(shape: WrittenShape): number {
    if (shape.table !== this.#serial) {
      shape.entry = this.#entries.get(shape) ?? this.#add(shape);
      shape.table = this.#serial;
    }
    return shape.entry;
  }

  shapeAt(entry: number): ReadShape {
    return this.#shapes[entry] ?? this.#load(entry);
  }

  #add(shape: WrittenShape): number {
    if (this.#isFull || shape.words.length >= ENTRY_WORDS) return NO_ENTRY;
    const entry = Atomics.add(this.#words, 0, 1) + 1;
    this.#isFull = (entry + 1) * ENTRY_WORDS > this.#words.length;
    if (this.#isFull) return NO_ENTRY;
    this.#words.set([shape.words.length, ...shape.words], entry * ENTRY_WORDS);
    this.#entries.set(shape, entry);
    return entry;
  }

  #load(entry: number): ReadShape {
    const start = entry * ENTRY_WORDS + 1;
    const shape = parseShape(this.#words.slice(start, start + this.#words[start - 1]!));
    // V8 would turn an array with a wide gap into a hash table.
    while (this.#shapes.length < entry) this.#shapes.push(undefined);
    return (this.#shapes[entry] = shape);
  }
}
