import { inspect } from 'node:util';
import { isArrayBuffer } from 'node:util/types';
import { MessagePort } from 'node:worker_threads';
import { skuaError } from '../errors.js';
import { addPressure } from '../shared/pressure.js';

type AnyTypedArray = ArrayBufferView & { set(values: never): void };
interface AnyConstructor {
  readonly prototype: object;
  new (buffer: SharedArrayBuffer): AnyTypedArray;
  readonly BYTES_PER_ELEMENT: number;
}

const TypedArray = Object.getPrototypeOf(Uint8Array);

export function sharedArray(Type: AnyConstructor, source: number | ArrayLike<unknown> | Iterable<unknown>) {
  if (!(Type?.prototype instanceof TypedArray)) {
    throw invalid(`sharedArray needs a typed array class such as Float64Array, not ${show(Type)}.`);
  }
  const isObject = typeof source === 'object' && source !== null;
  const values = isObject && !('length' in source) && Symbol.iterator in source ? Array.from(source) : source;
  const length = isObject ? (values as ArrayLike<unknown>).length : (source as number);
  if (!Number.isSafeInteger(length) || length < 0) {
    throw invalid(`sharedArray needs a length or a list of values, not ${show(source)}.`);
  }
  const bytes = length * Type.BYTES_PER_ELEMENT;
  addPressure(bytes);
  const array = new Type(new SharedArrayBuffer(bytes));
  if (isObject) array.set(values as never);
  return array;
}

/** An ArrayBuffer up to this size is copied and then detached, which beats a message each way. */
const COPIED_BYTES = 256 * 1024;

const marks = { lists: undefined as WeakMap<object, readonly object[]> | undefined };

export function transfer<T>(value: T, list: readonly object[]): T {
  if (typeof value !== 'object' || value === null) {
    throw invalid(`transfer marks an object, not ${show(value)}.`);
  }
  if (!Array.isArray(list) || !list.every((item) => isArrayBuffer(item) || item instanceof MessagePort)) {
    throw invalid(
      `transfer needs an array of ArrayBuffers and MessagePorts, not ${show(list)}. For a view, list its buffer; shared memory needs no transfer.`,
    );
  }
  marks.lists ??= new WeakMap();
  marks.lists.set(value, [...list]);
  return value;
}

export interface Transfers {
  /** What travels by message. */
  readonly moved: readonly object[];
  /** What is copied with the value, and only has to be detached afterwards. */
  readonly copied: ArrayBuffer[];
}

/** What `transfer` has listed for any of the values. A mark serves once. */
export function takeTransfers(values: readonly unknown[]): Transfers | undefined {
  const { lists } = marks;
  if (lists === undefined) return undefined;
  let listed: Set<object> | undefined;
  for (const value of values) {
    for (const item of lists.get(value as object) ?? []) (listed ??= new Set()).add(item);
    lists.delete(value as object);
  }
  if (listed === undefined) return undefined;
  const isSmall = (item: object): item is ArrayBuffer =>
    isArrayBuffer(item) && item.byteLength <= COPIED_BYTES;
  return { moved: [...listed].filter((item) => !isSmall(item)), copied: [...listed].filter(isSmall) };
}

/** Takes the objects from their holders, and returns their successors. */
export function detach(objects: readonly object[]): object[] {
  try {
    return structuredClone(objects as object[], { transfer: objects as ArrayBuffer[] });
  } catch (cause) {
    throw skuaError(
      'ERR_SKUA_NOT_COPYABLE',
      "An object listed in transfer cannot move: it is detached already, or is not the caller's to give, as with the pool behind a small Buffer. Leave it out of the list.",
      { cause },
    );
  }
}

/** Detaches the objects, and says what each has become. */
export function successorsOf(objects: readonly object[]): Map<object, object> {
  return new Map(detach(objects).map((successor, i) => [objects[i]!, successor]));
}

const show = (value: unknown) => inspect(value, { depth: 1, maxArrayLength: 4, breakLength: Infinity });
const invalid = (message: string) => skuaError('ERR_SKUA_INVALID_ARGUMENT', message);
