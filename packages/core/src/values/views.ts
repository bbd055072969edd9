// Binary data: typed arrays, `Buffer`, `DataView` and the buffers under them.
import { Buffer } from 'node:buffer';
import { types } from 'node:util';
import { loadV8 } from '../shared/lazy-v8.js';
import { cloneBytes } from './bytes.js';
import { Refusal } from './refusal.js';

interface ViewType {
  new (buffer: ArrayBufferLike, byteOffset: number, length?: number): ArrayBufferView;
  readonly BYTES_PER_ELEMENT?: number;
}

/** The order is part of the encoding, and shared/view-lists.ts has no code for a fifteenth. `Float16Array` is missing before Node 24. */
const NAMES = [
  'Buffer',
  'Uint8Array',
  'Float64Array',
  'Int32Array',
  'Float32Array',
  'Uint32Array',
  'Uint8ClampedArray',
  'Int8Array',
  'Int16Array',
  'Uint16Array',
  'BigInt64Array',
  'BigUint64Array',
  'DataView',
  'Float16Array',
];
const BUFFER = NAMES.indexOf('Buffer');
const TYPES: readonly ViewType[] = NAMES.map((name) => Reflect.get(globalThis, name));
const ELEMENT_BYTES = TYPES.map((type) => type?.BYTES_PER_ELEMENT ?? 1);

/** The view's type, or -1 for a subclass or a view from another realm. */
export function exactTypeOf(view: ArrayBufferView): number {
  const type: unknown = view.constructor;
  for (let i = 0; i < TYPES.length; i++) if (TYPES[i] === type) return i;
  return -1;
}

export function typeOf(view: ArrayBufferView): number {
  const exact = exactTypeOf(view);
  if (exact >= 0) return exact;
  if (Buffer.isBuffer(view)) return BUFFER;
  return NAMES.indexOf(
    Reflect.get(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag, view) ?? 'DataView',
  );
}

export function makeView(
  type: number,
  buffer: ArrayBufferLike,
  offset: number,
  length?: number,
): ArrayBufferView {
  return type === BUFFER ? Buffer.from(buffer, offset, length) : new TYPES[type]!(buffer, offset, length);
}

/** A view of the given type on a private copy of `bytes`. */
export function cloneView(type: number, bytes: Uint8Array): ArrayBufferView {
  const clone = cloneBytes(bytes);
  return exactTypeOf(clone) === type ? clone : makeView(type, clone.buffer, 0);
}

export function cloneBuffer(bytes: Uint8Array, maxByteLength: number | undefined): ArrayBuffer {
  if (maxByteLength === undefined) return cloneBytes(bytes).buffer;
  const buffer = new ArrayBuffer(bytes.length, { maxByteLength });
  new Uint8Array(buffer).set(bytes);
  return buffer;
}

export function maxByteLengthOf(buffer: ArrayBuffer): number | undefined {
  return buffer.resizable ? buffer.maxByteLength : undefined;
}

export function isShared(buffer: ArrayBufferLike): boolean {
  if (buffer instanceof ArrayBuffer) return false;
  return buffer instanceof SharedArrayBuffer || types.isSharedArrayBuffer(buffer);
}

/** The bytes themselves, not a copy. */
export function bytesOf(data: ArrayBufferView | ArrayBuffer): Uint8Array {
  if (data instanceof Uint8Array && data.length > 0) return data;
  try {
    return ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : new Uint8Array(data, 0, data.byteLength);
  } catch (error) {
    throw error instanceof TypeError ? new Refusal(data) : error;
  }
}

/** The length to make the same view with: `undefined` if it follows its buffer as that grows. */
export function lengthOf(view: ArrayBufferView, type: number, buffer: ArrayBufferLike): number | undefined {
  if ((buffer as SharedArrayBuffer).growable && tracksLength(view)) return undefined;
  return elementsIn(type, view.byteLength);
}

export function elementsIn(type: number, byteLength: number): number {
  return byteLength / ELEMENT_BYTES[type]!;
}

/** JavaScript cannot ask, but V8's serialization of a view ends with this flag. */
function tracksLength(view: ArrayBufferView): boolean {
  const serializer = Object.assign(new (loadV8().Serializer)(), { _getSharedArrayBufferId: () => 0 });
  serializer.writeValue(view);
  return (serializer.releaseBuffer().at(-1)! & 1) === 1;
}
