// Questions and changes that concern every object in a value.
import * as Kind from './kinds.js';
import { isShared } from './views.js';

/** Whether `test` holds for any object that a copy of `root` would include. */
function someObject(root: unknown, test: (item: object, kind: number) => boolean): boolean {
  if (typeof root !== 'object' || root === null) return false;
  const found = new Set([root]);
  for (const item of found) {
    const kind = Kind.kindOf(item);
    if (test(item, kind)) return true;
    for (const child of childrenOf(item, kind))
      if (typeof child === 'object' && child !== null) found.add(child);
  }
  return false;
}

function childrenOf(item: object, kind: number): unknown[] {
  if (kind === Kind.RECORD || kind === Kind.ARRAY) return Object.values(item);
  if (kind === Kind.MAP || kind === Kind.SET) return Kind.membersOf(item, kind);
  if (kind !== Kind.ERROR) return [];
  return Object.values(Object.getOwnPropertyDescriptors(item)).map(({ value }) => value);
}

/** Whether there is a buffer or view, at any depth, whose writes another thread would not see. */
export function holdsPrivateMemory(value: unknown): boolean {
  return someObject(
    value,
    (item, kind) =>
      kind === Kind.ARRAY_BUFFER || (kind === Kind.VIEW && !isShared((item as ArrayBufferView).buffer)),
  );
}

function refusing(type: string, methods: readonly string[]): PropertyDescriptorMap {
  const refuse = (method: string) => () => {
    throw new TypeError(`Cannot call ${method} on a frozen ${type}`);
  };
  return Object.fromEntries(methods.map((method) => [method, { value: refuse(method) }]));
}

const namesIn = (prototype: object, pattern: RegExp) =>
  Object.getOwnPropertyNames(prototype).filter((name) => pattern.test(name));

/** `Object.freeze` does not reach the contents of these. */
const MUTATORS = new Map([
  [Kind.MAP, refusing('Map', namesIn(Map.prototype, /^(set|delete|clear|getOrInsert)/))],
  [Kind.SET, refusing('Set', ['add', 'delete', 'clear'])],
  [Kind.DATE, refusing('Date', namesIn(Date.prototype, /^set/))],
]);

/** For a value that has just been decoded or copied. Binary data and host objects are left as they are. */
export function deepFreeze<T>(value: T): T {
  someObject(value, (item, kind) => {
    const mutators = MUTATORS.get(kind);
    if (mutators !== undefined && Object.isExtensible(item)) Object.defineProperties(item, mutators);
    // Matching writes to `lastIndex`, so a frozen global or sticky expression could not be used at all.
    if (kind === Kind.REGEXP) Object.seal(item);
    else if (kind <= Kind.LAST_CONTAINER || kind === Kind.DATE || kind === Kind.BOXED) Object.freeze(item);
    return false;
  });
  return value;
}
