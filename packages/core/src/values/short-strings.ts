// Short strings, packed into words: four characters to a word if all are Latin-1, and otherwise two.
import { compile } from './compile.js';
import { BITS, SHORT_STRING, SHORT_STRING_LENGTH, SHORT_WIDE_STRING } from './tags.js';

/** Writes the head too, and returns the position after the text. */
export function packShort(text: string, words: Int32Array, start: number): number {
  const { length } = text;
  let at = start;
  let word = SHORT_STRING | (length << BITS);
  let all = 0;
  for (let i = 0; i < length; i++) {
    if ((i & 3) === 0) {
      words[at++] = word;
      word = 0;
    }
    const unit = text.charCodeAt(i);
    all |= unit;
    // A shift counts modulo 32.
    word |= unit << (i << 3);
  }
  words[at] = word;
  return all > 0xff ? packWide(text, words, start) : at + 1;
}

function packWide(text: string, words: Int32Array, start: number): number {
  const { length } = text;
  let at = start;
  let i = 0;
  words[at++] = SHORT_WIDE_STRING | (length << BITS);
  for (; i + 1 < length; i += 2) words[at++] = text.charCodeAt(i) | (text.charCodeAt(i + 1) << 16);
  if (i < length) words[at++] = text.charCodeAt(i);
  return at;
}

type Unpack = (words: Int32Array, start: number) => string;

/** By length, for Latin-1 and then for wide strings. */
const unpackers = new Array<Unpack | undefined>(2 * (SHORT_STRING_LENGTH + 1)).fill(undefined);

/** `wide` is 0 or 1. */
export function unpackShort(words: Int32Array, start: number, length: number, wide: number): string {
  return (unpackers[2 * length + wide] ??= makeUnpacker(length, 8 << wide))(words, start);
}

/** Compiled code passes the characters as arguments, which is quicker than through an array. */
function makeUnpacker(length: number, bits: number): Unpack {
  const mask = 2 ** bits - 1;
  const offsets = Array.from({ length }, (_, i) => i * bits);
  const units = offsets.map((offset) => `(words[start + ${offset >> 5}] >> ${offset & 31}) & ${mask}`);
  return (
    compile<Unpack>('words, start', `return String.fromCharCode(${units});`) ??
    ((words, start) =>
      String.fromCharCode(...offsets.map((offset) => (words[start + (offset >> 5)]! >> offset) & mask)))
  );
}
