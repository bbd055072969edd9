// Takes errors apart and puts them together again. Nothing here throws, whatever the error's getters do.
import { types } from 'node:util';
import { skuaError } from '../errors.js';
import { defineField } from './properties.js';
import { SPAN_BYTES } from './tags.js';

/** Absent under `--jitless`. */
const wasm: Record<string, ErrorConstructor> = Reflect.get(globalThis, 'WebAssembly') ?? {};

/** The order is part of the encoding. */
const CLASSES = [
  Error,
  TypeError,
  RangeError,
  SyntaxError,
  ReferenceError,
  URIError,
  EvalError,
  AggregateError,
  ...['CompileError', 'LinkError', 'RuntimeError'].map((name) => wasm[name] ?? class extends Error {}),
] as const;
/** Comes after the others, and is named only when needed, since that loads it. */
const DOM_EXCEPTION = CLASSES.length;

export interface ErrorHead {
  readonly type: number;
  readonly name: string;
  readonly message: string;
}

export function headOf(error: object): ErrorHead {
  const name = textOf(error, 'name') ?? 'Error';
  return { type: classOf(error, name), name, message: textOf(error, 'message') ?? '' };
}

function textOf(error: object, key: string): string | undefined {
  try {
    const text: unknown = Reflect.get(error, key);
    return typeof text === 'string' ? text : undefined;
  } catch {
    return undefined;
  }
}

function classOf(error: object, name: string): number {
  if (error.constructor === Error) return 0;
  if (Symbol.toStringTag in error && error instanceof DOMException) return DOM_EXCEPTION;
  if (error instanceof Error) return CLASSES.findLastIndex((type) => error instanceof type);
  // From another realm.
  return Math.max(
    0,
    CLASSES.findIndex((type) => type.name === name),
  );
}

/** Calls `take` for each own field that the head does not cover. A field for which it throws is skipped. */
export function forEachField(
  error: object,
  take: (key: string, value: unknown, enumerable: boolean) => void,
): void {
  const enumerableKeys = Object.keys(error);
  for (const key of Object.getOwnPropertyNames(error)) {
    try {
      const value: unknown = Reflect.get(error, key);
      const enumerable = enumerableKeys.includes(key);
      if (enumerable || key !== 'message' || typeof value !== 'string') take(key, value, enumerable);
    } catch {}
  }
}

/** A stack's text before and after a long message that it repeats, which then need not be sent twice. */
export function aroundMessage(stack: unknown, message: string): [string, string] | undefined {
  if (typeof stack !== 'string' || message.length < SPAN_BYTES) return undefined;
  const start = stack.indexOf(': ') + 2;
  const end = start + message.length;
  return stack.slice(start, end) === message ? [stack.slice(0, start), stack.slice(end)] : undefined;
}

export function makeError({ type, name, message }: ErrorHead): Error {
  // Capturing a stack only to overwrite it would be most of the cost.
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', undefined);
  try {
    if (type === DOM_EXCEPTION) return new DOMException(message, name);
    const Class = CLASSES[type]!;
    const error =
      Class === AggregateError
        ? new AggregateError([], message || undefined)
        : new (Class as ErrorConstructor)(message || undefined);
    if (error.name !== name) defineField(error, 'name', name, false);
    return error;
  } finally {
    Reflect.set(Error, 'stackTraceLimit', limit);
  }
}

export function setErrorField(error: object, key: string, value: unknown, enumerable: boolean): void {
  // Redefining `stack` would first format the one that it replaces.
  if (key === 'stack' && !enumerable) (error as { stack: unknown }).stack = value;
  else defineField(error, key, value, enumerable);
}

/** What arrives in place of a thrown value that could not be copied because of `failure`. */
export function standInFor(failure: unknown): Error {
  const reason = types.isNativeError(failure) ? headOf(failure).message : 'One of its getters threw.';
  return skuaError('ERR_SKUA_NOT_COPYABLE', `A task threw a value that cannot be copied. ${reason}`);
}
