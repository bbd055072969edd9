/**
 * A few numbers, straight in a record. The inline space has cells of eight bytes, each a 32-bit integer or a double.
 * LENGTH holds their count, and above it a bit for each double. So an integer is never converted to a double and
 * back, and reaches its task unboxed.
 */
import { Field, INLINE_BYTES } from './layout.js';

const CELLS = INLINE_BYTES / 8;
const COUNT_MASK = 15;
const FIRST_IS_DOUBLE = 16;

/** `at` is the address of a record. */
export class NumberLists {
  readonly #words: Int32Array;
  readonly #doubles: Float64Array;

  constructor(words: Int32Array, doubles: Float64Array) {
    this.#words = words;
    this.#doubles = doubles;
  }

  /** False means that the values are too many, or not all numbers. */
  write(at: number, values: readonly unknown[]): boolean {
    const count = values.length;
    if (count > CELLS) return false;
    let codes = count;
    for (let i = 0; i < count; i++) {
      const value = values[i];
      if (typeof value !== 'number') return false;
      codes |= this.#writeCell(at + Field.INLINE + 2 * i, value) << i;
    }
    this.#words[at + Field.LENGTH] = codes;
    return true;
  }

  writeOne(at: number, value: number): void {
    this.#words[at + Field.LENGTH] = 1 | this.#writeCell(at + Field.INLINE, value);
  }

  read(at: number): unknown[] {
    const words = this.#words;
    const codes = words[at + Field.LENGTH]!;
    if (codes === 0) return [];
    // Starting from a non-number keeps V8 from making an array of doubles, whose integers reach the task boxed.
    const values: unknown[] = [undefined];
    for (let i = 0, cell = at + Field.INLINE; i < (codes & COUNT_MASK); i++, cell += 2) {
      if ((codes & (FIRST_IS_DOUBLE << i)) === 0) values[i] = words[cell];
      else values[i] = this.#doubles[cell >> 1];
    }
    return values;
  }

  readOne(at: number): number {
    const cell = at + Field.INLINE;
    const isDouble = (this.#words[at + Field.LENGTH]! & FIRST_IS_DOUBLE) !== 0;
    return isDouble ? this.#doubles[cell >> 1]! : this.#words[cell]!;
  }

  /** Returns `FIRST_IS_DOUBLE` or 0. */
  #writeCell(cell: number, value: number): number {
    if ((value | 0) === value && !Object.is(value, -0)) {
      this.#words[cell] = value;
      return 0;
    }
    this.#doubles[cell >> 1] = value;
    return FIRST_IS_DOUBLE;
  }
}
