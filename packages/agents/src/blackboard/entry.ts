// The words of an entry's record, and how a key is written in them. Only the link and the cell ever change.
import { BODY } from '../memory/heap.js';

/** The address of the bucket's next entry, or 0, with `LEAVING` set once this one is dead. */
const LINK = 0;
/** Two words, which `BODY` puts on an 8-byte boundary. */
const CELL = 1;
/** The first of the words that tell one key from another. */
export const HASH = 3;
const LENGTH = 4;
/** UTF-16 code units, two to a word. */
const TEXT = 5;

export const LEAVING = 1;

export const MAX_KEY_LENGTH = 4096;

/** The entry for the key being looked up. No user code runs between filling it and the end of the operation. */
export const wanted = new Int32Array(TEXT + MAX_KEY_LENGTH / 2);

/** The index of an entry's link among the words. */
export function linkOf(entry: number): number {
  return entry + BODY + LINK;
}

/** The index of an entry's cell among the cells. */
export function cellOf(entry: number): number {
  return (entry + BODY + CELL) >> 1;
}

/** The words in a key's entry. */
export function sizeOf(key: string): number {
  return TEXT + ((key.length + 1) >> 1);
}

/** Fills `wanted` for a key and returns its hash. */
export function describe(key: string, salt: number): number {
  const { length } = key;
  let hash = salt ^ length;
  for (let i = 0, at = TEXT; i < length; i += 2) {
    const pair = key.charCodeAt(i) | (i + 1 < length ? key.charCodeAt(i + 1) << 16 : 0);
    wanted[at++] = pair;
    hash = Math.imul(hash ^ pair, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  hash ^= hash >>> 16;
  wanted[HASH] = hash;
  wanted[LENGTH] = length;
  return hash;
}
