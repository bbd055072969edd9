/**
 * A cell is the 64 bits that say what a key holds. A number is its own bits. Anything else is a box: a negative
 * quiet NaN that carries the address of the encoded value and that address's tag.
 *
 *     high word: 13 ones, tag bits 8-26      low word: tag bits 0-7, 24 bits of chunk number
 */
import { endianness } from 'node:os';
import { CHUNK_WORDS } from '../memory/heap.js';

const BOX = 0xfff80000 | 0;
const CHUNK_BITS = 24;
const CHUNK_MASK = (1 << CHUNK_BITS) - 1;
const LOW_TAG_BITS = 32 - CHUNK_BITS;
/** The one NaN that is stored, since the processor's own has the bits of a box. */
const PLAIN_NAN = 0x7ff8000000000000n;

// Three views of one scratch cell take it apart without BigInt arithmetic, which allocates.
const whole = new BigInt64Array(1);
const double = new Float64Array(whole.buffer);
const halves = new Int32Array(whole.buffer);
const HIGH = endianness() === 'LE' ? 1 : 0;
const LOW = 1 - HIGH;

export function boxCell(address: number, tag: number): bigint {
  halves[HIGH] = BOX | (tag >>> LOW_TAG_BITS);
  halves[LOW] = (tag << CHUNK_BITS) | (address / CHUNK_WORDS);
  return whole[0]!;
}

/** The cell of a key that is missing. An entry whose cell is this is dead for good. */
export const MISSING = boxCell(0, 0);

export function numberCell(value: number): bigint {
  if (Number.isNaN(value)) return PLAIN_NAN;
  double[0] = value;
  return whole[0]!;
}

/** What `addressIn` gives for a number. */
export const UNBOXED = -1;

/** The address in a box, 0 for `MISSING`, or `UNBOXED`. */
export function addressIn(cell: bigint): number {
  whole[0] = cell;
  return (halves[HIGH]! & BOX) === BOX ? (halves[LOW]! & CHUNK_MASK) * CHUNK_WORDS : UNBOXED;
}

export function numberIn(cell: bigint): number {
  whole[0] = cell;
  return double[0]!;
}
