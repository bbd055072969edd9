/**
 * A most-significant-digit radix sort for elements of one or two 32-bit words.
 *
 * Every element type is read through an `Int32Array`, which keeps each loop monomorphic. A pass spreads a range
 * over buckets by its own least and greatest key, so it spends no digit on bits that the range has in common.
 */

/** How the words of an element turn into keys that compare as signed integers. */
export interface Order {
  /** Words per element. */
  readonly stride: number;
  /** Which of them is the key. */
  readonly word: number;
  /** Bits of the word to invert always, and bits to invert if it is negative. */
  readonly flip: number;
  readonly flipNegative: number;
}

/** Bucket `(key - least) >>> shift` takes a key. */
export interface Digit {
  readonly least: number;
  readonly shift: number;
  readonly buckets: number;
}

const SIGN = 1 << 31;
/** Which word of a 64-bit element has the sign. Asking `node:os` would load it in every worker. */
const HIGH_WORD = new Int32Array(Float64Array.of(-0).buffer).indexOf(SIGN);
/** With more buckets than this, the places being written to no longer fit in the cache. */
const MAX_DIGIT_BITS = 11;
export const MAX_BUCKETS = 1 << MAX_DIGIT_BITS;
/** A range of fewer than this many elements fits in the cache whole, so a wider digit can save it a pass. */
export const CACHED_LENGTH = 2 ** 17;
const MAX_CACHED_DIGIT_BITS = 14;
const INSERTION_LENGTH = 24;

export function orderOf(stride: number, isFloat: boolean, isUnsigned: boolean): Order {
  return {
    stride,
    word: stride === 2 ? HIGH_WORD : 0,
    flip: isUnsigned ? SIGN : 0,
    flipNegative: isFloat ? ~SIGN : 0,
  };
}

/** The order among elements whose keys all equal that of element `index`, unless they are equal altogether. */
export function tieBreaker(words: Int32Array, index: number, order: Order): Order | undefined {
  if (order.stride === 1 || order.word !== HIGH_WORD) return undefined;
  const flip = lowFlip(words[index * 2 + HIGH_WORD]!, order.flipNegative);
  return { stride: 2, word: 1 - HIGH_WORD, flip, flipNegative: 0 };
}

function keyOf(word: number, flip: number, flipNegative: number): number {
  return word ^ flip ^ ((word >> 31) & flipNegative);
}

/** A low word is unsigned, and counts downwards in a negative float. */
function lowFlip(high: number, flipNegative: number): number {
  return flipNegative === 0 ? SIGN : SIGN ^ (high >> 31);
}

/** Whether the element with words `key` and `other` belongs after the one with `nextKey` and `nextOther`. */
function isAfter(
  key: number,
  other: number,
  nextKey: number,
  nextOther: number,
  flip: number,
  flipNegative: number,
): boolean {
  if (key !== nextKey) return keyOf(key, flip, flipNegative) > keyOf(nextKey, flip, flipNegative);
  const otherFlip = lowFlip(key, flipNegative);
  return (other ^ otherFlip) > (nextOther ^ otherFlip);
}

/** Whether the elements from `first` to `last`, which may run backwards, are in order. */
export function isSorted(words: Int32Array, first: number, last: number, order: Order): boolean {
  const { stride, word, flip, flipNegative } = order;
  const other = stride - 1 - word;
  const step = last < first ? -stride : stride;
  for (let at = first * stride, end = last * stride; at !== end; at += step) {
    const next = at + step;
    if (
      isAfter(
        words[at + word]!,
        words[at + other]!,
        words[next + word]!,
        words[next + other]!,
        flip,
        flipNegative,
      )
    ) {
      return false;
    }
  }
  return true;
}

function insertionSort(words: Int32Array, low: number, high: number, order: Order): void {
  const { stride, word, flip, flipNegative } = order;
  // With one word to an element, `other` is that word again.
  const other = stride - 1 - word;
  const start = low * stride;
  let greatest = SIGN;
  for (let from = start, end = high * stride; from < end; from += stride) {
    const moving = words[from + word]!;
    const key = keyOf(moving, flip, flipNegative);
    if (key > greatest) {
      greatest = key;
      continue;
    }
    const rest = words[from + other]!;
    let to = from;
    for (; to > start; to -= stride) {
      const previous = words[to - stride + word]!;
      const previousRest = words[to - stride + other]!;
      if (!isAfter(previous, previousRest, moving, rest, flip, flipNegative)) break;
      words[to + word] = previous;
      words[to + other] = previousRest;
    }
    words[to + word] = moving;
    words[to + other] = rest;
  }
}

export function keyRange(words: Int32Array, low: number, high: number, order: Order): [number, number] {
  const { stride, word, flip, flipNegative } = order;
  const range: [number, number] = [~SIGN, SIGN];
  for (let at = low * stride + word, end = high * stride; at < end; at += stride) {
    const key = keyOf(words[at]!, flip, flipNegative);
    if (key < range[0]) range[0] = key;
    if (key > range[1]) range[1] = key;
  }
  return range;
}

/** About one bucket per element, up to the limit. */
export function digitFor(least: number, greatest: number, length: number): Digit {
  const bits = Math.min(
    length >= CACHED_LENGTH ? MAX_DIGIT_BITS : MAX_CACHED_DIGIT_BITS,
    32 - Math.clz32(length),
  );
  const shift = Math.max(0, 32 - Math.clz32(greatest - least) - bits);
  return { least, shift, buckets: ((greatest - least) >>> shift) + 1 };
}

/** Copies a range to the start of `scratch`, adding the size of each bucket to `counts`. */
export function gather(
  words: Int32Array,
  low: number,
  high: number,
  order: Order,
  digit: Digit,
  counts: Uint32Array,
  scratch: Int32Array,
): void {
  const { stride, word, flip, flipNegative } = order;
  const { least, shift } = digit;
  const other = stride - 1 - word;
  for (let at = low * stride, end = high * stride, to = 0; at < end; at += stride, to += stride) {
    const key = words[at + word]!;
    scratch[to + word] = key;
    scratch[to + other] = words[at + other]!;
    counts[(keyOf(key, flip, flipNegative) - least) >>> shift]!++;
  }
}

/** Moves `length` gathered elements to the next free place of their buckets, advancing `places`. */
export function scatter(
  scratch: Int32Array,
  length: number,
  order: Order,
  digit: Digit,
  places: Uint32Array,
  words: Int32Array,
): void {
  const { stride, word, flip, flipNegative } = order;
  const { least, shift } = digit;
  const other = stride - 1 - word;
  for (let at = 0, end = length * stride; at < end; at += stride) {
    const key = scratch[at + word]!;
    const to = places[(keyOf(key, flip, flipNegative) - least) >>> shift]!++ * stride;
    words[to + word] = key;
    words[to + other] = scratch[at + other]!;
  }
}

/** When a bucket stands for one value, counting is all it takes. */
function rewrite(
  words: Int32Array,
  low: number,
  high: number,
  order: Order,
  least: number,
  counts: Uint32Array,
): void {
  const { flip, flipNegative } = order;
  for (let at = low; at < high; at++) counts[keyOf(words[at]!, flip, flipNegative) - least]!++;
  for (let bucket = 0, at = low; at < high; bucket++) {
    // `keyOf` is its own inverse.
    const word = keyOf(least + bucket, flip, flipNegative);
    for (const end = at + counts[bucket]!; at < end; at++) words[at] = word;
  }
}

/** Returns the largest count. */
function countsToPlaces(table: Uint32Array, buckets: number, low: number): number {
  let largest = 0;
  for (let bucket = 0, place = low; bucket < buckets; bucket++) {
    const count = table[bucket]!;
    table[bucket] = place;
    place += count;
    if (count > largest) largest = count;
  }
  return largest;
}

/** One table per level of recursion. Each level uses up several bits of the key, so there are few. */
const tables: Uint32Array[] = [];

/** Sorts on this thread. `scratch` has room for the range. */
export function radixSort(
  words: Int32Array,
  low: number,
  high: number,
  order: Order,
  scratch: Int32Array,
  level = 0,
): void {
  if (high - low < 2 || isSorted(words, low, high - 1, order)) return;
  const [least, greatest] = keyRange(words, low, high, order);
  if (least === greatest) {
    // There is a low word to go by, since the range is not sorted.
    radixSort(words, low, high, tieBreaker(words, low, order)!, scratch, level);
    return;
  }
  const digit = digitFor(least, greatest, high - low);
  const { buckets } = digit;
  tables[level] ??= new Uint32Array(1 << MAX_CACHED_DIGIT_BITS);
  const table = tables[level].fill(0, 0, buckets);
  if (order.stride === 1 && digit.shift === 0) {
    rewrite(words, low, high, order, least, table);
    return;
  }
  gather(words, low, high, order, digit, table, scratch);
  const largest = countsToPlaces(table, buckets, low);
  scatter(scratch, high - low, order, digit, table, words);

  // Neighbouring small buckets are finished together: no element leaves its own.
  let unfinished = low;
  for (
    let bucket = 0, start = low;
    largest > INSERTION_LENGTH && bucket < buckets;
    start = table[bucket++]!
  ) {
    const end = table[bucket]!;
    if (end - start <= INSERTION_LENGTH) continue;
    insertionSort(words, unfinished, start, order);
    radixSort(words, start, end, order, scratch, level + 1);
    unfinished = end;
  }
  insertionSort(words, unfinished, high, order);
}
