import type { Heap } from '../memory/heap.js';
import { addressIn, MISSING, UNBOXED } from './cell.js';
import { cellOf, describe, HASH, LEAVING, linkOf, sizeOf, wanted } from './entry.js';
import { ENTRY_GUARD, type Hazards, OTHER_ENTRY_GUARD, VALUE_GUARD } from './hazards.js';
import { Shortcuts } from './shortcuts.js';

export interface TableLayout {
  /** Index of the first bucket, which is a link like an entry's. */
  readonly base: number;
  /** A power of two. */
  readonly buckets: number;
  /** Varies the hash between tables, so that no fixed set of keys collides in all of them. */
  readonly salt: number;
}

/**
 * A lock-free map from strings to cells: buckets of Harris-Michael lists (Michael, 2002) that grow at the tail.
 * README.md in this folder argues why it is correct.
 */
export class Table {
  /** To the numbers that `read` and `change` have met. */
  readonly shortcuts: Shortcuts;
  readonly #words: Int32Array;
  readonly #cells: BigInt64Array;
  readonly #layout: TableLayout;
  readonly #heap: Heap;
  readonly #hazards: Hazards;
  #bucket = 0;
  /** Where the last `#find` stopped: the link that led to the entry, or the empty one at the tail. */
  #link = 0;

  /** `words` and `cells` view the same memory. */
  constructor(words: Int32Array, cells: BigInt64Array, layout: TableLayout, heap: Heap, hazards: Hazards) {
    this.#words = words;
    this.#cells = cells;
    this.#layout = layout;
    this.#heap = heap;
    this.#hazards = hazards;
    this.shortcuts = new Shortcuts(cells, layout.salt, heap, hazards);
  }

  /** Passes the key's cell to `use`. The record of a box stays intact until `use` returns. */
  read<Result>(key: string, use: (cell: bigint, heap: Heap) => Result): Result {
    const first = this.#start(key);
    if (first === 0) return use(MISSING, this.#heap);
    const slot = this.#hazards.enter(first);
    try {
      const entry = this.#find(slot, key, first);
      if (entry === 0) return use(MISSING, this.#heap);
      for (let cell = Atomics.load(this.#cells, cellOf(entry)); ; ) {
        const address = addressIn(cell);
        if (address === UNBOXED) this.#remember(key, entry, this.#heap.tagOf(entry), cell);
        if (address <= 0) return use(cell, this.#heap);
        this.#hazards.guard(slot, VALUE_GUARD, address);
        const confirmed = Atomics.load(this.#cells, cellOf(entry));
        try {
          if (confirmed === cell) return use(cell, this.#heap);
        } finally {
          this.#hazards.guard(slot, VALUE_GUARD, 0);
        }
        cell = confirmed;
      }
    } finally {
      this.#hazards.leave(slot);
    }
  }

  /**
   * Replaces the key's cell with `next(cell)` in one step, retires a box that this displaces, and returns the
   * cell that was there. `next` may be called more than once and must not look inside a box.
   */
  change(key: string, next: (cell: bigint) => bigint): bigint {
    const first = this.#start(key);
    const slot = this.#hazards.enter(first);
    try {
      for (let entry = this.#find(slot, key, first); ; entry = this.#find(slot, key, 0)) {
        if (entry === 0) {
          const cell = next(MISSING);
          if (cell === MISSING || this.#append(key, cell)) return MISSING;
          continue;
        }
        let old = Atomics.load(this.#cells, cellOf(entry));
        while (old !== MISSING) {
          const cell = next(old);
          if (addressIn(cell) === UNBOXED) this.#remember(key, entry, this.#heap.tagOf(entry), cell);
          if (cell === old) return old;
          const found = Atomics.compareExchange(this.#cells, cellOf(entry), old, cell);
          if (found === old) {
            const displaced = addressIn(old);
            if (displaced > 0) this.#heap.retire(displaced);
            if (cell === MISSING) this.#remove(slot, key, entry);
            return old;
          }
          old = found;
        }
        // Whoever killed this entry may never run again, and it must go before the key can return.
        this.#unlink(entry);
      }
    } finally {
      this.#hazards.leave(slot);
    }
  }

  /** Begins an operation on a key. Returns the first entry of its bucket, or 0. */
  #start(key: string): number {
    const { base, buckets, salt } = this.#layout;
    this.#bucket = base + (describe(key, salt) & (buckets - 1));
    return Atomics.load(this.#words, this.#bucket);
  }

  /**
   * Returns the key's entry, live or dead, or 0. It and the owner of `#link` are left guarded. `guarded` is what
   * the slot's first guard is known to hold.
   */
  #find(slot: number, key: string, guarded: number): number {
    const words = this.#words;
    const bucket = this.#bucket;
    const size = sizeOf(key);
    let guard = ENTRY_GUARD;
    this.#link = bucket;
    for (;;) {
      const entry = Atomics.load(words, this.#link);
      if (entry === 0) return 0;
      if ((entry & LEAVING) !== 0) {
        // The entry that owns this link is dead, so what it points to may already be gone.
        this.#link = bucket;
        continue;
      }
      if (entry !== guarded) {
        this.#hazards.guard(slot, guard, entry);
        guarded = entry;
        // The guard counts once the link is seen to hold the entry again.
        continue;
      }
      if (this.#heap.matches(entry, wanted, HASH, size)) return entry;
      if ((Atomics.load(words, linkOf(entry)) & LEAVING) !== 0) {
        this.#unlink(entry);
      } else {
        this.#link = linkOf(entry);
        guard = guard === ENTRY_GUARD ? OTHER_ENTRY_GUARD : ENTRY_GUARD;
        guarded = 0;
      }
    }
  }

  /** Adds the wanted entry at `#link`, unless that has stopped being the tail. */
  #append(key: string, cell: bigint): boolean {
    const entry = this.#heap.write(wanted, sizeOf(key));
    // Once the entry is published, nothing guards it.
    const tag = this.#heap.tagOf(entry);
    Atomics.store(this.#cells, cellOf(entry), cell);
    if (Atomics.compareExchange(this.#words, this.#link, 0, entry) !== 0) {
      this.#heap.free(entry);
      return false;
    }
    if (addressIn(cell) === UNBOXED) this.#remember(key, entry, tag, cell);
    return true;
  }

  #remember(key: string, entry: number, tag: number, cell: bigint): void {
    this.shortcuts.remember(key, wanted[HASH]!, entry, tag, cell);
  }

  /** Sees to it that an entry which this thread killed leaves its bucket. */
  #remove(slot: number, key: string, killed: number): void {
    for (let entry = killed; !this.#unlink(entry); ) {
      entry = this.#find(slot, key, 0);
      if (entry === 0 || Atomics.load(this.#cells, cellOf(entry)) !== MISSING) break;
    }
    // This guard otherwise lingers into the slot's next operation, which may need the very same memory.
    this.#hazards.guard(slot, OTHER_ENTRY_GUARD, 0);
  }

  /** Freezes a dead entry's link, then tries once to swing `#link` past it. */
  #unlink(entry: number): boolean {
    const after = Atomics.or(this.#words, linkOf(entry), LEAVING) & ~LEAVING;
    if (Atomics.compareExchange(this.#words, this.#link, entry, after) !== entry) return false;
    this.#heap.retire(entry);
    return true;
  }
}
