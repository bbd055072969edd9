// A shape is the list of an object's keys. Each thread keeps the shapes that it has met, so that writing one is
// a copy of words, and reading one is a comparison of words that yields keys V8 has already interned.
// The caches of two threads need not agree: a message spells its shapes out, or names them in a shared table.
//
// In words: a hash, then the keys as JSON in UTF-8, padded with spaces.
import { Buffer } from 'node:buffer';
import type { ReadFields, WriteFields } from './shape-code.js';

const MAX_KEYS = 64;
const MAX_KEY_LENGTH = 64;
const MAX_SHAPES = 1024;
const MAX_SHAPES_PER_BUCKET = 16;
/** A full cache starts afresh after this many misses, in case the program has moved on to other shapes. */
const MISSES_BEFORE_RESET = 65_536;

export interface WrittenShape {
  readonly keys: readonly string[];
  readonly words: readonly number[];
  /** The last message that spelled this shape out, and its number there. */
  message: number;
  number: number;
  /** The last table that was asked for it, and its entry there. */
  table: number;
  entry: number;
  uses: number;
  write: WriteFields | undefined;
}

const written = new Map<string | undefined, WrittenShape[]>();
/** The last shape met at each of a few depths, which the next record there is likely to have too. */
const recent: (WrittenShape | undefined)[] = [undefined, undefined, undefined, undefined];
let writtenCount = 0;
let misses = 0;

/** `undefined` if the object is better written as a dictionary. */
export function shapeToWrite(keys: readonly string[], depth: number): WrittenShape | undefined {
  const guess = recent[depth & 3];
  return guess !== undefined && sameKeys(guess.keys, keys) ? guess : (recent[depth & 3] = findShape(keys));
}

function findShape(keys: readonly string[]): WrittenShape | undefined {
  if (keys.length > MAX_KEYS) return undefined;
  const bucket = written.get(keys[0]);
  if (bucket !== undefined) {
    for (let i = 0; i < bucket.length; i++) if (sameKeys(bucket[i]!.keys, keys)) return bucket[i];
  }
  return admit(keys, bucket ?? []);
}

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function admit(keys: readonly string[], bucket: WrittenShape[]): WrittenShape | undefined {
  if (writtenCount === MAX_SHAPES || bucket.length === MAX_SHAPES_PER_BUCKET) {
    if (++misses === MISSES_BEFORE_RESET) {
      written.clear();
      writtenCount = misses = 0;
    }
    return undefined;
  }
  // A shape's keys are plain to assign: none is `__proto__` or another inherited name.
  if (keys.some((key) => key.length > MAX_KEY_LENGTH || key in Object.prototype)) return undefined;
  const json = JSON.stringify(keys);
  const words = new Int32Array(1 + Math.ceil(Buffer.byteLength(json) / 4));
  textOf(words).fill(' ').write(json);
  words[0] = words.reduce((hash, word) => Math.imul(hash ^ word ^ (hash >>> 15), 0x9e3779b1), 0);
  const shape = {
    keys,
    words: [...words],
    message: 0,
    number: 0,
    table: 0,
    entry: 0,
    uses: 0,
    write: undefined,
  };
  written.set(keys[0], [...bucket, shape]);
  writtenCount++;
  return shape;
}

function textOf(words: Int32Array): Buffer {
  return Buffer.from(words.buffer, Int32Array.BYTES_PER_ELEMENT);
}

export interface ReadShape {
  readonly keys: readonly string[];
  readonly words: Int32Array;
  /** Keeps alive the hidden class that objects of this shape get, without which large ones become hash tables. */
  readonly exemplar: object;
  uses: number;
  read: ReadFields | undefined;
}

const SLOT_BITS = 12;
const read = new Array<ReadShape | undefined>(2 ** SLOT_BITS).fill(undefined);

export function readShape(words: Int32Array, start: number, size: number): ReadShape {
  const slot = words[start]! >>> (32 - SLOT_BITS);
  const cached = read[slot];
  if (cached !== undefined && cached.words.length === size) {
    const expected = cached.words;
    let i = 0;
    while (i < size && expected[i] === words[start + i]) i++;
    if (i === size) return cached;
  }
  read[slot] = parseShape(words.slice(start, start + size));
  return read[slot];
}

export function parseShape(words: Int32Array): ReadShape {
  const keys: string[] = JSON.parse(textOf(words).toString());
  const exemplar = Object.fromEntries(keys.map((key) => [key, null]));
  return { keys: Object.keys(exemplar), words, exemplar, uses: 0, read: undefined };
}
