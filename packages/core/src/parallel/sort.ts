import { inspect, types } from 'node:util';
import { skuaError } from '../errors.js';
import { addPressure } from '../shared/pressure.js';
import { type TaskFunction, thread } from '../task/frames.js';
import { parallelFor } from './for.js';
import { countingSort } from './sort-counting.js';
import {
  CACHED_LENGTH,
  type Digit,
  digitFor,
  gather,
  isSorted,
  keyRange,
  MAX_BUCKETS,
  type Order,
  orderOf,
  radixSort,
  scatter,
  tieBreaker,
} from './sort-radix.js';

/** Below these lengths, by bytes per element, the built-in sort is as fast. */
const MIN_LENGTH: Record<number, number> = { 1: 2048, 2: 65_536, 4: 32_768, 8: 8192 };
/** The least that is worth handing to another thread. Two chunks or more never need over `MAX_BUCKETS`. */
const CHUNK_LENGTH = CACHED_LENGTH / 2;
const CHUNKS_PER_THREAD = 4;
/** Keeps counts and places within 32 bits. */
const MAX_LENGTH = 2 ** 32 - 1;

/** A range that is spread over buckets by several threads, each taking whole chunks. */
interface Pass {
  readonly words: Int32Array;
  readonly order: Order;
  readonly chunks: number;
  /** A row of `MAX_BUCKETS` per chunk: first its least and greatest key, then its counts, then its places. */
  readonly table: Uint32Array;
  readonly scratch: Int32Array;
}

export function parallelSort(array: NodeJS.TypedArray): void {
  checkSortable(array);
  const { buffer, byteOffset, length, BYTES_PER_ELEMENT: size } = array;
  if (length < MIN_LENGTH[size]! || length > MAX_LENGTH) {
    array.sort();
    return;
  }
  const type = array[Symbol.toStringTag];
  const isFloat = type.startsWith('Float');
  const isUnsigned = type.includes('Uint');
  if (size < 4) {
    const Bits: new (buffer: ArrayBufferLike, offset: number, length: number) => Uint8Array | Uint16Array =
      size === 1 ? Uint8Array : Uint16Array;
    countingSort(new Bits(buffer, byteOffset, length), isFloat, isUnsigned);
  } else {
    const order = orderOf(size / 4, isFloat, isUnsigned);
    const words = new Int32Array(buffer, byteOffset, length * order.stride);
    if (!isSorted(words, 0, length - 1, order)) {
      if (isSorted(words, length - 1, 0, order)) array.reverse();
      else sortWords(words, order);
    }
  }
  if (isFloat) moveNaNsLast(array as Float64Array);
}

function checkSortable(array: unknown): void {
  if (!types.isTypedArray(array)) {
    throw skuaError(
      'ERR_SKUA_INVALID_ARGUMENT',
      `parallelSort was given ${inspect(array, { depth: 0, maxArrayLength: 3 })}. Pass a typed array made by sharedArray.`,
    );
  }
  if (!types.isSharedArrayBuffer(array.buffer)) {
    throw skuaError(
      'ERR_SKUA_NOT_SHARED',
      'parallelSort was given a typed array that is not shared, so other workers could not sort it. Make it with sharedArray.',
    );
  }
}

/** Going by their bits, NaNs with the sign set have come first. */
function moveNaNsLast(array: Float64Array): void {
  let count = 0;
  while (Number.isNaN(array[count])) count++;
  if (count > 0) array.copyWithin(0, count).fill(Number.NaN, -count);
}

function sortWords(words: Int32Array, order: Order): void {
  const { threads } = thread.scheduler;
  const length = words.length / order.stride;
  const chunks = Math.min(threads * CHUNKS_PER_THREAD, Math.floor(length / CHUNK_LENGTH));
  if (threads === 1 || chunks < 2) {
    radixSort(words, 0, length, order, new Int32Array(words.length));
    return;
  }
  const cells = chunks * MAX_BUCKETS;
  const memory = new SharedArrayBuffer(cells * 4 + words.byteLength);
  addPressure(memory.byteLength);
  spread({
    words,
    order,
    chunks,
    table: new Uint32Array(memory, 0, cells),
    scratch: new Int32Array(memory, cells * 4),
  });
}

/** One pass of `radixSort`, with each of its steps shared out. */
function spread(pass: Pass): void {
  const { words, order, chunks, table } = pass;
  const length = words.length / order.stride;
  parallelFor(0, chunks, surveyChunks as TaskFunction, pass);
  const keys = Array.from({ length: chunks * 2 }, (_, i) => table[(i >> 1) * MAX_BUCKETS + (i & 1)]! | 0);
  const digit = digitFor(Math.min(...keys), Math.max(...keys), length);
  if (digit.buckets === 1) {
    const next = tieBreaker(words, 0, order);
    if (next !== undefined) spread({ ...pass, order: next });
    return;
  }

  parallelFor(0, chunks, gatherChunks as TaskFunction, pass, digit);
  for (let bucket = 0, place = 0; bucket < digit.buckets; bucket++) {
    for (let cell = bucket; cell < table.length; cell += MAX_BUCKETS) {
      const count = table[cell]!;
      table[cell] = place;
      place += count;
    }
  }
  parallelFor(0, chunks, scatterChunks as TaskFunction, pass, digit);
  parallelFor(0, digit.buckets, sortBuckets as TaskFunction, pass);
}

function forEachChunk(
  first: number,
  last: number,
  pass: Pass,
  visit: (low: number, high: number, row: Uint32Array, scratch: Int32Array) => void,
): void {
  const { words, order, chunks, table, scratch } = pass;
  const startOf = (chunk: number) => Math.floor(((words.length / order.stride) * chunk) / chunks);
  for (let chunk = first; chunk < last; chunk++) {
    const low = startOf(chunk);
    const row = table.subarray(chunk * MAX_BUCKETS, (chunk + 1) * MAX_BUCKETS);
    visit(low, startOf(chunk + 1), row, scratch.subarray(low * order.stride));
  }
}

function surveyChunks(first: number, last: number, pass: Pass): void {
  forEachChunk(first, last, pass, (low, high, row) => row.set(keyRange(pass.words, low, high, pass.order)));
}

function gatherChunks(first: number, last: number, pass: Pass, digit: Digit): void {
  forEachChunk(first, last, pass, (low, high, row, scratch) =>
    gather(pass.words, low, high, pass.order, digit, row.fill(0), scratch),
  );
}

function scatterChunks(first: number, last: number, pass: Pass, digit: Digit): void {
  forEachChunk(first, last, pass, (low, high, row, scratch) =>
    scatter(scratch, high - low, pass.order, digit, row, pass.words),
  );
}

function sortBuckets(first: number, last: number, { words, order, chunks, table, scratch }: Pass): void {
  const { stride } = order;
  // The last chunk's places have advanced to the end of each bucket.
  const ends = table.subarray(-MAX_BUCKETS);
  const start = ends[first - 1] ?? 0;
  // One stretch of scratch for all these buckets, so that it stays in the cache.
  const own = scratch.subarray(start * stride);
  for (let bucket = first, low = start; bucket < last; low = ends[bucket++]!) {
    const high = ends[bucket]!;
    if ((high - low) * stride * chunks <= words.length) radixSort(words, low, high, order, own);
    else if (!isSorted(words, low, high - 1, order))
      sortWords(words.subarray(low * stride, high * stride), order);
  }
}

export const sortTasks = [surveyChunks, gatherChunks, scatterChunks, sortBuckets];
