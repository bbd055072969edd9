// A blackboard's buffer, in order: header, hazard slots, buckets, heap. All but the salt follows from its size.
import { randomInt } from 'node:crypto';
import { types } from 'node:util';
import { skuaError } from '@skua/core/values';
import { MIN_BYTES } from '../memory/allocate.js';
import { type HeapLayout, heapLayout } from '../memory/heap.js';
import { type HazardLayout, hazardLayout } from './hazards.js';
import type { TableLayout } from './table.js';

const FORMAT = 0;
const SALT = 1;
const HEADER_WORDS = 16;

/** "SkB" and the version of this layout. */
const THIS_FORMAT = 0x536b4201;

const WORDS_PER_SLOT = 512;
const MIN_SLOTS = 64;
const MAX_SLOTS = 4096;
/** At most. A board full of numbers then has fewer than two keys to a bucket. */
const WORDS_PER_BUCKET = 32;

export interface BoardLayout {
  readonly hazards: HazardLayout;
  readonly table: TableLayout;
  readonly heap: HeapLayout;
}

/** Makes zeroed memory an empty blackboard. */
export function format(buffer: SharedArrayBuffer): void {
  const header = new Int32Array(buffer, 0, HEADER_WORDS);
  header[FORMAT] = THIS_FORMAT;
  header[SALT] = randomInt(2 ** 31);
}

export function layoutOf(buffer: SharedArrayBuffer): BoardLayout {
  const large = types.isSharedArrayBuffer(buffer) && buffer.byteLength >= MIN_BYTES;
  const header = large ? new Int32Array(buffer, 0, HEADER_WORDS) : undefined;
  if (header?.[FORMAT] !== THIS_FORMAT) {
    throw skuaError(
      'ERR_SKUA_INVALID_ARGUMENT',
      'This is not the memory of a blackboard. Pass the `buffer` of one that Blackboard.create() made.',
    );
  }
  const words = buffer.byteLength / Int32Array.BYTES_PER_ELEMENT;
  const slots = Math.min(MAX_SLOTS, Math.max(MIN_SLOTS, Math.floor(words / WORDS_PER_SLOT)));
  const hazards = hazardLayout(HEADER_WORDS, slots);
  const buckets = 2 ** Math.ceil(Math.log2(words / WORDS_PER_BUCKET));
  return {
    hazards,
    table: { base: hazards.end, buckets, salt: header[SALT]! },
    heap: heapLayout(hazards.end + buckets, words),
  };
}
