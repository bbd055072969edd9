// Reads and writes the own properties of records and arrays.
import { inspect } from 'node:util';
import { LONG_ARRAY } from './tags.js';

export type Properties = Record<string, unknown>;

/** The values under `keys`, which are `Object.keys(record)`. */
export function valuesOf(record: object, keys: readonly string[]): unknown[] {
  // One call, where each `record[key]` would be a megamorphic load. On a hash table it would sort the keys again.
  const values = keys.length < LONG_ARRAY ? Object.values(record) : undefined;
  // The lengths differ if a getter deleted a property.
  return values?.length === keys.length ? values : keys.map((key) => (record as Properties)[key]);
}

/** Skua's own arrays, which need no check. */
const plain = new WeakSet<unknown[]>();

/** Promises that the array will have no holes and no named properties. */
export function vouchFor(array: unknown[]): unknown[] {
  plain.add(array);
  return array;
}

/** By length, for arrays so short that their keys cost less than their values. */
const LAST_KEYS = ['', '0', '1', '2', '3', '4', '5', '6', '7'];

/** An array's elements, in itself or in a new array, or `undefined` if it has holes or named properties. */
export function elementsOf(array: unknown[]): unknown[] | undefined {
  const { length } = array;
  if (length >= LAST_KEYS.length) return elementsOfLonger(array);
  // Indexes come first among the keys.
  const keys = Object.keys(array);
  return keys.length === length && (length === 0 || keys[length - 1] === LAST_KEYS[length])
    ? array
    : undefined;
}

function elementsOfLonger(array: unknown[]): unknown[] | undefined {
  if (plain.has(array)) return array;
  const mayHaveHoles = Array.prototype.includes.call(array, undefined);
  if (array.length >= LONG_ARRAY && !mayHaveHoles && hasOnlyElements(array)) return array;
  // Unlike `Object.keys`, this makes no string for each index.
  const values = Object.values(array);
  if (values.length !== array.length) return undefined;
  // As many named properties as holes would give the same count.
  if (mayHaveHoles && Object.keys(array).at(-1) !== `${array.length - 1}`) return undefined;
  return values;
}

const NAMES_ONLY = { maxArrayLength: 0, depth: 0, customInspect: false, colors: false };

/** Only `inspect` can list an array's names without visiting its indexes. Any other text just means the slow way. */
function hasOnlyElements(array: readonly unknown[]): boolean {
  return inspect(array, NAMES_ONLY) === `[ ... ${array.length} more items ]`;
}

export function defineField(target: object, key: string, value: unknown, enumerable: boolean): void {
  // Assigning to an inherited key such as `__proto__` would run its setter.
  if (enumerable && !(key in target)) (target as Properties)[key] = value;
  else Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}
