import type { Heap } from '../memory/heap.js';
import { addressIn, numberCell, numberIn, UNBOXED } from './cell.js';
import { cellOf, describe } from './entry.js';
import type { Hazards } from './hazards.js';

/** A handle starts with few places, so that attaching is cheap, and gets more as it meets more keys. */
const FIRST_PLACES = 64;
const MAX_PLACES = 4096;
const GROWTH = 8;

interface Shortcut {
  /** Cleared at the first failed check, so that the tag cannot come round and pass a later one. */
  key: string | undefined;
  entry: number;
  /** The tag that the entry's chunk had while it was this key's. */
  tag: number;
  /** The cell of the number last seen there. Guessing that it still is saves a load, and a wrong guess returns the cell. */
  guess: bigint;
}

/**
 * One handle's memory of where it found numbers, which lets it reach them again without a walk. A shortcut holds
 * nothing in shared memory and is checked at each use. Where there is none, or the key no longer holds a number
 * there, a method changes nothing and returns `undefined`. README.md in this folder has the argument.
 */
export class Shortcuts {
  readonly #cells: BigInt64Array;
  readonly #salt: number;
  readonly #heap: Heap;
  readonly #hazards: Hazards;
  /** By the low bits of the key's hash. A newer shortcut displaces an older one. */
  #places = new Array<Shortcut | undefined>(FIRST_PLACES);
  #displaced = 0;
  // A loop that stays with one key does not hash it again.
  #lastRead: Shortcut | undefined;
  #lastWritten: Shortcut | undefined;

  constructor(cells: BigInt64Array, salt: number, heap: Heap, hazards: Hazards) {
    this.#cells = cells;
    this.#salt = salt;
    this.#heap = heap;
    this.#hazards = hazards;
  }

  /** `tag` must have been read while the entry could not be freed. */
  remember(key: string, hash: number, entry: number, tag: number, guess: bigint): void {
    const place = hash & (this.#places.length - 1);
    const shortcut = this.#places[place];
    if (shortcut === undefined) {
      this.#places[place] = { key, entry, tag, guess };
      return;
    }
    shortcut.key = key;
    shortcut.entry = entry;
    shortcut.tag = tag;
    shortcut.guess = guess;
    if (this.#places.length < MAX_PLACES && ++this.#displaced > this.#places.length) {
      this.#places = new Array(this.#places.length * GROWTH);
      this.#lastRead = this.#lastWritten = undefined;
    }
  }

  /** The key's number. Writes nothing to shared memory. */
  read(key: string): number | undefined {
    let shortcut = this.#lastRead;
    if (shortcut === undefined || shortcut.key !== key) shortcut = this.#lastRead = this.#lookUp(key);
    if (shortcut === undefined) return undefined;
    const cell = Atomics.load(this.#cells, cellOf(shortcut.entry));
    // Checked after the load, so that it vouches for it.
    if (addressIn(cell) !== UNBOXED || !this.#heap.isLive(shortcut.entry, shortcut.tag))
      return forget(shortcut);
    shortcut.guess = cell;
    return numberIn(cell);
  }

  /** Replaces the key's number with `value`, or if `adding` with their sum. Returns the cell that it stored. */
  write(key: string, value: number, adding: boolean): bigint | undefined {
    let shortcut = this.#lastWritten;
    if (shortcut === undefined || shortcut.key !== key) shortcut = this.#lastWritten = this.#lookUp(key);
    if (shortcut === undefined) return undefined;
    const { entry, tag } = shortcut;
    const slot = this.#hazards.enter(entry);
    try {
      // The guard counts once the entry is seen not to be retired.
      if (!this.#heap.isLive(entry, tag)) return forget(shortcut);
      for (let old = shortcut.guess; ; ) {
        const cell = numberCell(adding ? numberIn(old) + value : value);
        const found = Atomics.compareExchange(this.#cells, cellOf(entry), old, cell);
        if (found === old) {
          shortcut.guess = cell;
          return cell;
        }
        if (addressIn(found) !== UNBOXED) return forget(shortcut);
        old = found;
      }
    } finally {
      this.#hazards.leave(slot);
    }
  }

  #lookUp(key: string): Shortcut | undefined {
    const shortcut = this.#places[describe(key, this.#salt) & (this.#places.length - 1)];
    return shortcut !== undefined && shortcut.key === key ? shortcut : undefined;
  }
}

function forget(shortcut: Shortcut): undefined {
  shortcut.key = undefined;
}
