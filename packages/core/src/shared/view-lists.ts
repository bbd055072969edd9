/**
 * Data-parallel work mostly takes a few shared arrays and a few numbers. Such a list goes straight into its record,
 * at half the cost of encoding it.
 *
 * The inline space has cells of eight bytes. The tickets of the buffers fill it from the front, and the values from
 * the back: a double, or a view's byte offset and length. LENGTH has a code for each value, the first one lowest.
 */
import { elementsIn, exactTypeOf, makeView } from '../values/views.js';
import { Field, INLINE_BYTES } from './layout.js';
import { unboxed } from './unboxed.js';

const CELLS = INLINE_BYTES / 8;
const CODE_BITS = 4;
const CODE_MASK = (1 << CODE_BITS) - 1;
const MAX_VALUES = 32 / CODE_BITS;
const MAX_WORD = 2 ** 31 - 1;

/** A view's code is `VIEW` plus its type. */
enum Code {
  END = 0,
  NUMBER = 1,
  VIEW = 2,
}

/** The address in words of the cell for a list's first value. */
const firstCell = (at: number) => at + Field.INLINE + 2 * (CELLS - 1);

export class ViewLists {
  readonly #words: Int32Array;
  readonly #doubles: Float64Array;

  constructor(words: Int32Array, doubles: Float64Array) {
    this.#words = words;
    this.#doubles = doubles;
  }

  /**
   * Writes the values into the record at address `at`, and returns the buffers that need tickets. Undefined means
   * that they are not such a list, or that two of them share a buffer.
   */
  write(at: number, values: readonly unknown[]): SharedArrayBuffer[] | undefined {
    const count = values.length;
    if (count > MAX_VALUES) return undefined;
    let buffers: SharedArrayBuffer[] | undefined;
    let codes = 0;
    for (let i = 0, cell = firstCell(at); i < count; i++, cell -= 2) {
      const value = values[i];
      let code: number = Code.NUMBER;
      if (typeof value === 'number') {
        this.#doubles[cell >> 1] = value;
      } else {
        if (!ArrayBuffer.isView(value)) return undefined;
        const { buffer } = value;
        if (!(buffer instanceof SharedArrayBuffer) || buffer.growable || buffers?.includes(buffer))
          return undefined;
        code = this.#writeView(cell, value);
        if (code === Code.END) return undefined;
        buffers = buffers === undefined ? [buffer] : [...buffers, buffer];
      }
      codes |= code << (i * CODE_BITS);
    }
    this.#words[at + Field.LENGTH] = codes;
    return buffers !== undefined && count + buffers.length <= CELLS ? buffers : undefined;
  }

  #writeView(cell: number, view: ArrayBufferView): number {
    const type = exactTypeOf(view);
    const { byteOffset, byteLength } = view;
    if (type < 0 || byteOffset + byteLength > MAX_WORD) return Code.END;
    this.#words[cell] = byteOffset;
    this.#words[cell + 1] = elementsIn(type, byteLength);
    return Code.VIEW + type;
  }

  read(at: number, buffers: readonly object[]): unknown[] {
    const words = this.#words;
    const values: unknown[] = [undefined];
    let codes = words[at + Field.LENGTH]!;
    for (let i = 0, views = 0, cell = firstCell(at); codes !== Code.END; i++, cell -= 2) {
      const code = codes & CODE_MASK;
      codes >>>= CODE_BITS;
      values[i] =
        code === Code.NUMBER
          ? unboxed(this.#doubles[cell >> 1]!)
          : makeView(code - Code.VIEW, buffers[views++] as SharedArrayBuffer, words[cell]!, words[cell + 1]);
    }
    return values;
  }
}
