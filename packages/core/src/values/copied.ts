import type { Blob, Buffer } from 'node:buffer';
import type { KeyObject, webcrypto, X509Certificate } from 'node:crypto';
import type { BlockList, SocketAddress } from 'node:net';
import type { MessagePort } from 'node:worker_threads';

type Callable = ((...args: never[]) => unknown) | (abstract new (...args: never[]) => unknown);

type Primitive = string | number | bigint | boolean | null | undefined;

/** These arrive as what they were. */
type Whole =
  | Date
  | RegExp
  | ArrayBufferLike
  | ArrayBufferView
  | Buffer
  | Blob
  | KeyObject
  | webcrypto.CryptoKey
  | X509Certificate
  | BlockList
  | SocketAddress
  | MessagePort;

type DataKey<T, K extends keyof T> = K extends symbol
  ? never
  : 0 extends 1 & T[K]
    ? K
    : [NonNullable<T[K]>] extends [never]
      ? K
      : NonNullable<T[K]> extends Callable
        ? never
        : K;

/**
 * What a `T` is once it has been copied to another thread. Plain data and built-in types are unchanged, an
 * instance of a class has lost its methods, and what cannot be copied is `never`.
 */
// biome-ignore format: a table of cases
export type Copied<T> =
  unknown extends T ? T
  // biome-ignore lint/suspicious/noConfusingVoidType: the result of a task that returns nothing
  : T extends Primitive | void | Whole ? T
  : T extends Callable | symbol | Promise<unknown> ? never
  : T extends Map<infer K, infer V> ? Map<Copied<K>, Copied<V>>
  : T extends ReadonlyMap<infer K, infer V> ? ReadonlyMap<Copied<K>, Copied<V>>
  : T extends Set<infer V> ? Set<Copied<V>>
  : T extends ReadonlySet<infer V> ? ReadonlySet<Copied<V>>
  : T extends readonly unknown[] ? CopiedArray<T>
  : { [K in keyof T as DataKey<T, K>]: Copied<T[K]> };

/** `X[]` is resolved lazily and a mapped array is not, which matters to recursive types such as JSON. */
type CopiedArray<T extends readonly unknown[]> = T[number][] extends T
  ? T extends unknown[]
    ? Copied<T[number]>[]
    : readonly Copied<T[number]>[]
  : { [K in keyof T]: Copied<T[K]> };
