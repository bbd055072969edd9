import { types } from 'node:util';
import { skuaError } from '../errors.js';

/** Thrown inside a walk at what cannot be copied. The way to it is found afterwards, so walks track no path. */
export class Refusal {
  readonly culprit: unknown;

  constructor(culprit: unknown) {
    this.culprit = culprit;
  }
}

/** The error to raise for whatever a walk over `root` threw. */
export function explain(thrown: unknown, root: unknown, rootName: string): unknown {
  if (!(thrown instanceof Refusal)) return thrown;
  const path = findPath(root, rootName, thrown.culprit) ?? `a getter in ${rootName}`;
  const [what, remedy] = describe(thrown.culprit);
  return skuaError('ERR_SKUA_NOT_COPYABLE', `Cannot copy ${what} (at ${path}) between threads. ${remedy}.`);
}

function describe(culprit: unknown): [what: string, remedy: string] {
  if (types.isProxy(culprit)) return ['a Proxy', 'Pass the data behind it'];
  if (typeof culprit === 'symbol') return [`the symbol ${culprit.toString()}`, 'Pass a string instead'];
  if (typeof culprit === 'function') {
    const what = culprit.name ? `the function ${culprit.name}` : 'a function';
    return [what, 'Pass data, and keep code in the task module'];
  }
  if (types.isArrayBuffer(culprit) || ArrayBuffer.isView(culprit)) {
    return ['a detached ArrayBuffer', 'It has been transferred already: copy it before that, or share it'];
  }
  if (types.isPromise(culprit)) return ['a Promise', 'Await it first'];
  if (culprit instanceof MessagePort) return ['a MessagePort', 'Move it with transfer()'];
  const name = Reflect.get(culprit as object, Symbol.toStringTag) ?? (culprit as object).constructor?.name;
  return [`an object of type ${String(name)}`, 'Pass the plain data that it is made from'];
}

function findPath(root: unknown, rootName: string, culprit: unknown): string | undefined {
  if (root === culprit) return rootName;
  const paths = new Map<unknown, string>([[root, rootName]]);
  for (const [parent, path] of paths) {
    for (const [step, child] of childrenOf(parent as object)) {
      if (child === culprit) return abbreviate(path + step);
      if (typeof child === 'object' && child !== null && !paths.has(child)) paths.set(child, path + step);
    }
  }
  return undefined;
}

function abbreviate(path: string): string {
  return path.length > 200 ? `${path.slice(0, 100)}...${path.slice(-100)}` : path;
}

/** Runs no getter and no proxy trap. */
function* childrenOf(parent: object): Generator<[step: string, child: unknown]> {
  if (types.isProxy(parent) || ArrayBuffer.isView(parent) || types.isNativeError(parent)) return;
  let position = 0;
  if (types.isMap(parent)) {
    for (const [key, value] of Map.prototype.entries.call(parent)) {
      yield [`.keys()[${position}]`, key];
      yield [typeof key === 'string' ? `.get(${JSON.stringify(key)})` : `.values()[${position}]`, value];
      position++;
    }
  } else if (types.isSet(parent)) {
    for (const member of Set.prototype.values.call(parent)) yield [`.values()[${position++}]`, member];
  } else {
    for (const key of Object.keys(parent)) {
      yield [stepTo(key), Object.getOwnPropertyDescriptor(parent, key)?.value];
    }
  }
}

function stepTo(key: string): string {
  if (/^[a-z_$][\w$]*$/i.test(key)) return `.${key}`;
  return `[${/^\d+$/.test(key) ? key : JSON.stringify(key)}]`;
}
