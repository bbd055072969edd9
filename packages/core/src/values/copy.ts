// Copies a value on one thread. It is apart from the codec, so that the task functions load without that.
import { Cloner } from './cloner.js';
import { standInFor } from './error-parts.js';
import { explain } from './refusal.js';

/** Given back only on success, so a getter that copies in turn gets a cloner of its own. */
let idleCloner: Cloner | undefined;

/** What decoding the encoded value would give, or throw, without the bytes. */
export function copy<T>(value: T): T {
  if (typeof value === 'number' || typeof value === 'string' || value === undefined) return value;
  return clone(value, false) as T;
}

export function copyArguments(args: readonly unknown[]): unknown[] {
  return clone(args, true) as unknown[];
}

export function copyThrown(thrown: unknown): unknown {
  try {
    return copy(thrown);
  } catch (failure) {
    return standInFor(failure);
  }
}

function clone(value: unknown, isTuple: boolean): unknown {
  const cloner = idleCloner ?? new Cloner();
  idleCloner = undefined;
  try {
    const result = isTuple ? cloner.tuple(value as unknown[]) : cloner.root(value);
    idleCloner = cloner;
    return result;
  } catch (error) {
    throw explain(error, value, isTuple ? 'arguments' : 'value');
  }
}
