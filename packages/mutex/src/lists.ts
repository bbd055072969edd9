/**
 * Circular lists of ids, to be used only under the lock. Each operation changes a list in one final write, so
 * a holder that dies leaves every list whole.
 */
import type * as core from '@skua/core/backend';

/** Core's `NONE`, restated so that the worker module bundles none of core. */
export const NONE: typeof core.NONE = 0;

/** The ids sit at positions [head, tail), which wrap at 32 bits and select a slot by their low bits. */
export interface List {
  /** The words holding the two positions. */
  readonly head: number;
  readonly tail: number;
  /** The first word of the slots. */
  readonly slots: number;
  readonly mask: number;
}

/** The positions follow the lock word, so that taking the lock fetches the lanes' positions too. */
export const LOCK_WORD = 0;

export function layOut(shape: core.QueueShape) {
  let nextPosition = LOCK_WORD + 1;
  let nextSlot = nextPosition + 2 * (shape.lanes + 2 * shape.workers);
  const lists = (length: number, capacity: number) =>
    Array.from({ length }, (): List => {
      nextSlot += capacity;
      return {
        head: nextPosition++,
        tail: nextPosition++,
        slots: nextSlot - capacity,
        mask: (capacity - 1) | 0,
      };
    });
  return {
    lanes: lists(shape.lanes, shape.laneCapacity),
    deques: lists(shape.workers, shape.dequeCapacity),
    fifos: lists(shape.workers, shape.fifoCapacity),
    bytes: nextSlot * Int32Array.BYTES_PER_ELEMENT,
  };
}

export function lengthOf(words: Int32Array, list: List): number {
  return (words[list.tail]! - words[list.head]!) | 0;
}

export function push(words: Int32Array, list: List, id: number): boolean {
  if (lengthOf(words, list) > list.mask) return false;
  const tail = words[list.tail]!;
  words[list.slots + (tail & list.mask)] = id;
  words[list.tail] = tail + 1;
  return true;
}

export function takeNewest(words: Int32Array, list: List): number {
  if (lengthOf(words, list) === 0) return NONE;
  const last = words[list.tail]! - 1;
  words[list.tail] = last;
  return words[list.slots + (last & list.mask)]!;
}

export function takeOldest(words: Int32Array, list: List): number {
  const head = words[list.head]!;
  if (head === words[list.tail]) return NONE;
  words[list.head] = head + 1;
  return words[list.slots + (head & list.mask)]!;
}

/** Takes the older half of `from`, returns the oldest id and appends the others to `to`. */
export function takeHalf(words: Int32Array, from: List, to: List): number {
  const length = lengthOf(words, from);
  if (length === 0) return NONE;
  const moved = Math.min((length - 1) >> 1, to.mask + 1 - lengthOf(words, to));
  const head = words[from.head]!;
  const tail = words[to.tail]!;
  for (let i = 0; i < moved; i++) {
    words[to.slots + ((tail + i) & to.mask)] = words[from.slots + ((head + 1 + i) & from.mask)]!;
  }
  // In this order a death can lose the batch, but not double it.
  words[from.head] = head + 1 + moved;
  words[to.tail] = tail + moved;
  return words[from.slots + (head & from.mask)]!;
}

export function bothEmpty(words: Int32Array, first: List, second: List): boolean {
  return lengthOf(words, first) === 0 && lengthOf(words, second) === 0;
}

/** The lowest lane that the bit mask selects and that has an id. */
export function firstFilled(words: Int32Array, lanes: readonly List[], selected: number): List | undefined {
  for (let lane = 0; lane < lanes.length; lane++) {
    if (selected & (1 << lane) && lengthOf(words, lanes[lane]!) !== 0) return lanes[lane];
  }
  return undefined;
}

export function takeFromLanes(words: Int32Array, lanes: readonly List[], selected: number): number {
  const lane = firstFilled(words, lanes, selected);
  return lane ? takeOldest(words, lane) : NONE;
}
