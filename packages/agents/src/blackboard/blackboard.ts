import { inspect, isDeepStrictEqual } from 'node:util';
import { type Copied, skuaError } from '@skua/core/values';
import { allocate } from '../memory/allocate.js';
import type { Heap } from '../memory/heap.js';
import { pack, unpack } from '../memory/parcels.js';
import { addressIn, boxCell, MISSING, numberCell, numberIn, UNBOXED } from './cell.js';
import { MAX_KEY_LENGTH } from './entry.js';
import { format, layoutOf } from './layout.js';
import { assemble, type Parts } from './parts.js';
import type { Table } from './table.js';

export interface BlackboardOptions {
  /** The board's whole size, from 64 KiB to 1 GiB. It never grows. */
  readonly bytes: number;
}

type Key<Schema> = keyof Schema & string;
/** Nothing, unless the key may hold a number. */
type IfNumber<Value> = number extends Value ? unknown : never;

/**
 * A key-value store in shared memory. Every operation is linearizable per key and takes no lock. Values are
 * copied in and out. `Schema` maps keys to the types of their values.
 */
export class Blackboard<Schema extends object = Record<string, unknown>> {
  /** Give this to another thread, which opens it with `Blackboard.attach`. */
  readonly buffer: SharedArrayBuffer;
  readonly #heap: Heap;
  readonly #table: Table;

  static create<Schema extends object = Record<string, unknown>>(
    options: BlackboardOptions,
  ): Blackboard<Schema> {
    const buffer = allocate(options?.bytes, 'a blackboard');
    format(buffer);
    return Blackboard.attach(buffer);
  }

  /** Opens a board on this thread. There is nothing to close. */
  static attach<Schema extends object = Record<string, unknown>>(
    buffer: SharedArrayBuffer,
  ): Blackboard<Schema> {
    const layout = layoutOf(buffer);
    return new Blackboard(buffer, assemble(new Int32Array(buffer), new BigInt64Array(buffer), layout));
  }

  private constructor(buffer: SharedArrayBuffer, { heap, table }: Parts) {
    this.buffer = buffer;
    this.#heap = heap;
    this.#table = table;
  }

  /** A copy of the key's value, or `undefined` if it is missing. */
  get<K extends Key<Schema>>(key: K): Copied<Schema[K]> | undefined {
    const value = this.#table.shortcuts.read(checked(key)) ?? this.#table.read(key, valueIn);
    return value as Copied<Schema[K]> | undefined;
  }

  has(key: Key<Schema>): boolean {
    return this.#table.read(checked(key), isPresent);
  }

  set<K extends Key<Schema>>(key: K, value: Schema[K]): void {
    checked(key);
    if (typeof value === 'number' && this.#table.shortcuts.write(key, value, false) !== undefined) return;
    this.#put(key, value, undefined);
  }

  /** Returns whether the key was there. It needs no memory, so it works on a full board. */
  delete(key: Key<Schema>): boolean {
    return isPresent(this.#table.change(checked(key), () => MISSING));
  }

  /** Sets the key only if what `get` would return is deeply and strictly equal to `expected`. */
  compareAndSet<K extends Key<Schema>>(
    key: K,
    expected: Copied<Schema[K]> | undefined,
    value: Schema[K],
  ): boolean {
    for (checked(key); ; ) {
      const current = this.#table.read(key, versionIn);
      if (!isDeepStrictEqual(current.value, expected)) return false;
      if (this.#put(key, value, current.cell)) return true;
    }
  }

  /** Adds to the key's number, counting a missing key as 0, and returns the sum. */
  add<K extends Key<Schema>>(key: K & IfNumber<Schema[K]>, amount: number): number {
    if (typeof amount !== 'number') {
      throw invalid(`Cannot add ${inspect(amount)} to ${inspect(key)}. The amount must be a number.`);
    }
    const sum = this.#table.shortcuts.write(checked(key), amount, true);
    return sum === undefined ? this.#addAfterWalk(key, amount) : numberIn(sum);
  }

  /**
   * Sets the key to `next(value)` and returns that. `next` gets its own copy, which it may change, and runs
   * again if the key was written meanwhile, so it should have no other effect.
   */
  update<K extends Key<Schema>>(
    key: K,
    next: (value: Copied<Schema[K]> | undefined) => Schema[K],
  ): Schema[K] {
    if (typeof next !== 'function') {
      throw invalid(`Cannot update ${inspect(key)} with ${inspect(next)}. Pass a function, or use set().`);
    }
    for (checked(key); ; ) {
      const current = this.#table.read(key, versionIn);
      const value = next(current.value as Copied<Schema[K]> | undefined);
      if (this.#put(key, value, current.cell)) return value;
    }
  }

  #addAfterWalk(key: string, amount: number): number {
    const sumWith = (cell: bigint): number => {
      const address = addressIn(cell);
      if (address > 0) throw invalid(`Cannot add to ${inspect(key)}, which holds no number. Use update().`);
      return (address === UNBOXED ? numberIn(cell) : 0) + amount;
    };
    return sumWith(this.#table.change(key, (cell) => numberCell(sumWith(cell))));
  }

  /** Stores the value, but only over the cell `expected` if there is one. Returns whether it did. */
  #put(key: string, value: unknown, expected: bigint | undefined): boolean {
    const heap = this.#heap;
    const address = typeof value === 'number' ? 0 : pack(heap, value, 'stored on a blackboard');
    const cell = typeof value === 'number' ? numberCell(value) : boxCell(address, heap.tagOf(address));
    let stored = false;
    try {
      this.#table.change(key, (old) => {
        stored = expected === undefined || old === expected;
        return stored ? cell : old;
      });
    } catch (error) {
      heap.free(address);
      throw error;
    }
    if (!stored) heap.free(address);
    return stored;
  }
}

function isPresent(cell: bigint): boolean {
  return cell !== MISSING;
}

function valueIn(cell: bigint, heap: Heap): unknown {
  const address = addressIn(cell);
  if (address === UNBOXED) return numberIn(cell);
  return address === 0 ? undefined : unpack(heap, address);
}

/** The cell names this version after its guard is gone: a later box at the same address has another tag. */
function versionIn(cell: bigint, heap: Heap) {
  return { cell, value: valueIn(cell, heap) };
}

function checked(key: string): string {
  if (typeof key !== 'string' || key.length > MAX_KEY_LENGTH) throw badKey(key);
  return key;
}

function badKey(key: unknown): Error {
  if (typeof key !== 'string') return invalid(`A blackboard key must be a string, not ${inspect(key)}.`);
  return skuaError(
    'ERR_SKUA_LIMIT',
    `A blackboard key has at most ${MAX_KEY_LENGTH} characters, not ${key.length}. Use a hash of it.`,
  );
}

function invalid(message: string): Error {
  return skuaError('ERR_SKUA_INVALID_ARGUMENT', message);
}
