// Decides what an object is, for everything that walks a value.
import { types } from 'node:util';
import { Refusal } from './refusal.js';

export const RECORD = 0;
export const ARRAY = 1;
export const MAP = 2;
export const SET = 3;
export const ERROR = 4;
/** The kinds up to here hold other values. */
export const LAST_CONTAINER = ERROR;
export const VIEW = 5;
export const DATE = 6;
export const REGEXP = 7;
export const BOXED = 8;
export const ARRAY_BUFFER = 9;
export const SHARED_BUFFER = 10;
/** Its state is out of JavaScript's reach: only the platform can copy it, if anything can. */
const HOST = 11;

const { isDate, isProxy } = types;

const BRANDS = new Map<number, (value: object) => boolean>([
  [MAP, types.isMap],
  [SET, types.isSet],
  [DATE, isDate],
  [ERROR, (value) => value instanceof Error || types.isNativeError(value)],
  [REGEXP, types.isRegExp],
  [ARRAY_BUFFER, types.isArrayBuffer],
  [SHARED_BUFFER, types.isSharedArrayBuffer],
  [BOXED, (value) => types.isBoxedPrimitive(value) && !types.isSymbolObject(value)],
]);

const kindByPrototype = new WeakMap<object, number>();

export function kindOf(value: object): number {
  if (ArrayBuffer.isView(value)) return VIEW;
  if (isProxy(value)) return HOST;
  if (Array.isArray(value)) return ARRAY;
  const prototype: object | null = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return RECORD;
  return prototype === Date.prototype && isDate(value) ? DATE : kindOfInstance(value, prototype);
}

function kindOfInstance(value: object, prototype: object | null): number {
  if (prototype === null) return types.isModuleNamespaceObject(value) ? HOST : RECORD;
  const known = kindByPrototype.get(prototype);
  if (known === RECORD || (known !== undefined && BRANDS.get(known)!(value))) return known;
  let kind = [...BRANDS].find(([, hasBrand]) => hasBrand(value))?.[0];
  kind ??= descendsFromPlatform(prototype) || wrapsHandle(value) ? HOST : RECORD;
  if (kind !== HOST) kindByPrototype.set(prototype, kind);
  return kind;
}

/** Node's hashes, ciphers and sockets are ordinary classes around a native handle. */
function wrapsHandle(value: object): boolean {
  return Object.getOwnPropertySymbols(value).some(({ description }) => description === 'kHandle');
}

function descendsFromPlatform(prototype: object): boolean {
  const parent: object | null = Object.getPrototypeOf(prototype);
  return parent !== null && (belongsToPlatform(prototype) || descendsFromPlatform(parent));
}

function belongsToPlatform(prototype: object): boolean {
  // Node marks the classes that it can clone or transfer with these symbols.
  const symbols = Object.getOwnPropertySymbols(prototype);
  if (symbols.some((symbol) => symbol.description?.startsWith('messaging_'))) return true;
  const tagged = symbols.includes(Symbol.toStringTag);
  const type: unknown = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  // Iterators and generators have a tag and no constructor.
  if (typeof type !== 'function') return tagged && 'next' in prototype;
  if (Function.prototype.toString.call(type).endsWith('{ [native code] }')) return true;
  // Web classes that Node writes in JavaScript, such as `URL`, keep their state in private fields.
  return tagged && Reflect.get(globalThis, type.name) === type;
}

/** The platform's own copy of a host object, provided that it is whole. */
export function cloneHost(value: object): object {
  let clone: object;
  try {
    clone = structuredClone(value);
  } catch {
    throw new Refusal(value);
  }
  const tagOf = (item: object): unknown => Reflect.get(item, Symbol.toStringTag);
  if (clone.constructor === Object || tagOf(clone) !== tagOf(value)) throw new Refusal(value);
  return clone;
}

const BOXES = [
  [types.isNumberObject, Number],
  [types.isStringObject, String],
  [types.isBooleanObject, Boolean],
  [types.isBigIntObject, BigInt],
] as const;

export function unbox(value: object): unknown {
  const [, type] = BOXES.find(([isBox]) => isBox(value))!;
  return Reflect.apply(type.prototype.valueOf, value, []);
}

export function emptyContainer(kind: number): object {
  if (kind === RECORD) return {};
  if (kind === ARRAY) return [];
  return kind === MAP ? new Map() : new Set();
}

/** A snapshot of a `Map`'s keys and values in turn, or a `Set`'s members, whatever a subclass overrides. */
export function membersOf(collection: object, kind: number): unknown[] {
  if (kind === SET) return [...Set.prototype.values.call(collection)];
  const members = new Array<unknown>(2 * Reflect.get(Map.prototype, 'size', collection));
  let count = 0;
  for (const entry of Map.prototype.entries.call(collection)) {
    members[count++] = entry[0];
    members[count++] = entry[1];
  }
  return members;
}
