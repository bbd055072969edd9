import { skuaError } from '@skua/core/values';

// A slot is written only by the thread that holds it.
/** Two guards for entries: a walk keeps the entry it stands on while it takes hold of the next. */
export const ENTRY_GUARD = 0;
export const OTHER_ENTRY_GUARD = 1;
export const VALUE_GUARD = 2;
/** Set in every guard that is written, so the first is 0 exactly while the slot is free. */
const HELD = 1;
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

  /** Takes a slot, with `entry` in its first guard, and returns it. */
  enter(entry: number): number {
    const slot = this.#layout.base + this.#slot * SLOT_WORDS;
    return this.#slot < this.#knownReach && this.#take(slot, entry) ? slot : this.#search(entry);
  }

  #take(slot: number, entry: number): boolean {
    return Atomics.compareExchange(this.#words, slot + ENTRY_GUARD, 0, entry | HELD) === 0;
  }

  #search(entry: number): number {
    const { base, slots } = this.#layout;
    for (let tries = 0; tries < slots; tries++) {
      if (this.#slot >= this.#knownReach) this.#extendReach();
      const slot = base + this.#slot * SLOT_WORDS;
      if (this.#take(slot, entry)) return slot;
      this.#slot = (this.#slot + 1) % slots;
    }
    throw skuaError(
      'ERR_SKUA_LIMIT',
      `All ${slots} slots of this blackboard are held by threads that are inside an operation or died there. ` +
        'Create a larger blackboard, which has more.',
    );
  }

  /** Guards an address, or with 0 nothing. It counts only if the record can still be found afterwards. */
  guard(slot: number, guard: number, address: number): void {
    Atomics.store(this.#words, slot + guard, address | HELD);
  }

  leave(slot: number): void {
    Atomics.store(this.#words, slot + ENTRY_GUARD, 0);
  }

  /** Every address that is guarded now. */
  guarded(): number[] {
    const words = this.#words;
    const { base, reach } = this.#layout;
    const addresses: number[] = [];
    const end = base + Atomics.load(words, reach) * SLOT_WORDS;
    for (let slot = base; slot < end; slot += SLOT_WORDS) {
      for (let guard = ENTRY_GUARD; guard <= VALUE_GUARD; guard++) {
        const held = Atomics.load(words, slot + guard);
        if (held === 0 && guard === ENTRY_GUARD) break;
        addresses.push(held & ~HELD);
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
