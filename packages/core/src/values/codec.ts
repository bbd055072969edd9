// How values cross threads: as `structuredClone` would deliver them, but through shared memory.
//
// Each function borrows the thread's idle writer or reader and gives it back only on success. So a
// getter that encodes in turn gets one of its own, and no failure can leave a half-used one behind.
import type { Bytes } from './bytes.js';
import { standInFor } from './error-parts.js';
import type { Encoded } from './output.js';
import { Reader } from './reader.js';
import { explain } from './refusal.js';
import * as Tag from './tags.js';
import { Writer } from './writer.js';

export { Bytes } from './bytes.js';
export { ListEncoder } from './list-encoder.js';
export type { Encoded } from './output.js';

let idleWriter: Writer | undefined;
let idleReader: Reader | undefined;

function borrowWriter(moved?: readonly object[]): Writer {
  const writer = idleWriter ?? new Writer(false);
  idleWriter = undefined;
  writer.begin(moved);
  return writer;
}

function finish(writer: Writer): Encoded {
  const encoded = writer.output.finish();
  idleWriter = writer;
  return encoded;
}

/**
 * Throws `ERR_SKUA_NOT_COPYABLE`, saying what and where. The buffers and ports in `moved` become the first
 * attachments instead of being copied.
 */
export function encode(value: unknown, moved?: readonly object[]): Encoded {
  const writer = borrowWriter(moved);
  try {
    writer.root(value);
  } catch (error) {
    throw explain(error, value, 'value');
  }
  return finish(writer);
}

/** Decodes to an array. An object that occurs in two arguments arrives as one. */
export function encodeArguments(args: readonly unknown[], moved?: readonly object[]): Encoded {
  const writer = borrowWriter(moved);
  try {
    writer.tuple(args);
  } catch (error) {
    throw explain(error, args, 'arguments');
  }
  return finish(writer);
}

/** Never fails: what cannot be copied is replaced by an error that says so. */
export function encodeThrown(thrown: unknown): Encoded {
  try {
    return encode(thrown);
  } catch (failure) {
    return encode(standInFor(failure));
  }
}

/** Decodes to an array whose elements share no objects, as if each had been sent alone. */
export function encodeEach(values: ArrayLike<unknown>, start: number, end: number): Encoded {
  const writer = borrowWriter();
  const { output } = writer;
  output.word(Tag.LIST);
  output.word(end - start);
  for (let i = start; i < end; i++) {
    const value = values[i];
    try {
      if (typeof value === 'number') output.number(value);
      else writer.root(value);
    } catch (error) {
      throw explain(error, value, `items[${i}]`);
    }
  }
  return finish(writer);
}

/** `byteLength` is exactly that of the `Encoded`. The result never aliases `source`. */
export function decode(
  source: Bytes,
  offset: number,
  byteLength: number,
  attachments: readonly object[],
): unknown {
  const reader = idleReader ?? new Reader();
  idleReader = undefined;
  const value = reader.read(source, offset, byteLength, attachments);
  idleReader = reader;
  return value;
}
