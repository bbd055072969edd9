import { skuaError } from '@skua/core/values';

// A slot is written only by the thread that holds it.
const HELD = 0;
/** Two guards for entries: a walk keeps the entry it stands on while it takes hold of the next. */
export const ENTRY_GUARD = 1;
export const OTHER_ENTRY_GUARD = 2;
export const VALUE_GUARD = 3;
/** Two cache lines, so that slots never share one however the buffer is aligned. */
const SLOT_WORDS = 32;

export interface HazardLayout {
  /** Index of the word that counts the slots ever used. It only grows. */
  readonly reach: number;
  /** Index of the first slot. */
  readonly base: number;
  readonly slots: number;
  /** Index of the first word after the slots. */
  readonly end: number;
}

export function hazardLayout(start: number, slots: number): HazardLayout {
  const base = start + SLOT_WORDS;
  return { reach: start, base, slots, end: base + slots * SLOT_WORDS };
}

/**
 * Hazard pointers (Michael, 2004). A slot is held for one operation, not for the life of a thread, so a handle
 * needs no closing and a thread that dies between operations leaves nothing behind.
 */
export class Hazards {
  readonly #words: Int32Array;
  readonly #layout: HazardLayout;
  /** The slot that worked last time, whose cache line this thread is likely to have. */
  #slot: number;
  #knownReach = 0;

  constructor(words: Int32Array, layout: HazardLayout, firstChoice: number) {
    this.#words = words;
    this.#layout = layout;
    this.#slot = firstChoice % layout.slots;
  }

  /** Takes a slot and returns its index in the words. A guard is set by a store at that index plus its name. */
  enter(): number {
    const { base, slots } = this.#layout;
    for (let tries = 0; tries < slots; tries++) {
      if (this.#slot >= this.#knownReach) this.#extendReach();
      const slot = base + this.#slot * SLOT_WORDS;
      if (Atomics.compareExchange(this.#words, slot + HELD, 0, 1) === 0) return slot;
      this.#slot = (this.#slot + 1) % slots;
    }
    throw skuaError(
      'ERR_SKUA_LIMIT',
      `All ${slots} slots of this blackboard are held by threads that are inside an operation or died there. ` +
        'Create a larger blackboard, which has more.',
    );
  }

  leave(slot: number): void {
    Atomics.store(this.#words, slot + HELD, 0);
  }

  /** Every address that is guarded now. */
  guarded(): number[] {
    const words = this.#words;
    const { base, reach } = this.#layout;
    const addresses: number[] = [];
    const end = base + Atomics.load(words, reach) * SLOT_WORDS;
    for (let slot = base; slot < end; slot += SLOT_WORDS) {
      if (Atomics.load(words, slot + HELD) === 0) continue;
      for (let guard = ENTRY_GUARD; guard <= VALUE_GUARD; guard++) {
        addresses.push(Atomics.load(words, slot + guard));
      }
    }
    return addresses;
  }

  #extendReach(): void {
    const { reach } = this.#layout;
    let known = Atomics.load(this.#words, reach);
    while (known <= this.#slot) {
      const found = Atomics.compareExchange(this.#words, reach, known, this.#slot + 1);
      known = found === known ? this.#slot + 1 : found;
    }
    this.#knownReach = known;
  }
}
