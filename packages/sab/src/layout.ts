import type * as core from '@skua/core/backend';

/** Core's `NONE`, restated so that the worker module bundles none of core. */
export const NONE: typeof core.NONE = 0;

/** Where one queue lives. Positions only grow, wrap at 32 bits, and select a slot by their low bits. */
export interface Place {
  readonly words: Int32Array;
  /** The word holding the position of the oldest id. */
  readonly head: number;
  /** The word holding the position after the newest id. */
  readonly tail: number;
  /** The first word of the slots. */
  readonly slots: number;
  /** A power of two, at least 2. */
  readonly capacity: number;
}

/** A lane's slot is two words. */
export enum Cell {
  SEQUENCE = 0,
  ID = 1,
  WORDS = 2,
}

/** Two cache lines, because x86 prefetches lines in pairs and Apple's are this long. */
const PADDED_WORDS = 32;

export interface Layout {
  /** For each worker, the word naming the lane slot that it is trying to fill, or 0. */
  readonly claims: readonly number[];
  readonly lanes: readonly Place[];
  readonly deques: readonly Place[];
  readonly fifos: readonly Place[];
  readonly bytes: number;
}

/** Hot words first, then slots. Zeroed memory is a set of empty queues, so no page is touched until used. */
export function layOut(words: Int32Array, shape: core.QueueShape, padding: boolean): Layout {
  const stride = padding ? PADDED_WORDS : 1;
  let nextHot = 0;
  let nextSlot = (2 * shape.lanes + 5 * shape.workers) * stride;
  const hotWord = () => stride * nextHot++;
  const places = (length: number, capacity: number, slotWords: number) =>
    Array.from({ length }, (): Place => {
      const slots = nextSlot;
      nextSlot += Math.max(capacity * slotWords, stride);
      return { words, head: hotWord(), tail: hotWord(), slots, capacity };
    });
  return {
    claims: Array.from({ length: shape.workers }, hotWord),
    lanes: places(shape.lanes, shape.laneCapacity, Cell.WORDS),
    deques: places(shape.workers, shape.dequeCapacity, 1),
    fifos: places(shape.workers, shape.fifoCapacity, 1),
    bytes: nextSlot * Int32Array.BYTES_PER_ELEMENT,
  };
}
