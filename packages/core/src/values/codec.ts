// How values cross threads: as `structuredClone` would deliver them, but through shared memory.
import type { Bytes } from './bytes.js';
import { standInFor } from './error-parts.js';
import type { Encoded } from './output.js';
import { Reader } from './reader.js';
import { explain } from './refusal.js';
import type { ShapeTable } from './shape-table.js';
import * as Tag from './tags.js';
import { Writer } from './writer.js';

export { Bytes } from './bytes.js';
export { ListEncoder } from './list-encoder.js';
export type { Encoded } from './output.js';

/**
 * Each method borrows the idle writer or reader and gives it back only on success. So a getter that encodes in turn
 * gets one of its own, and no failure can leave a half-used one behind.
 */
export class Codec {
  readonly #table: ShapeTable | undefined;
  #idleWriter: Writer | undefined;
  #idleReader: Reader | undefined;

  /** What is encoded with a table can be decoded only with that table. */
  constructor(table?: ShapeTable) {
    this.#table = table;
  }

  /**
   * Throws `ERR_SKUA_NOT_COPYABLE`, saying what and where. The buffers and ports in `moved` become the first
   * attachments instead of being copied.
   */
  encode(value: unknown, moved?: readonly object[]): Encoded {
    const writer = this.#borrowWriter(moved);
    try {
      writer.root(value);
    } catch (error) {
      throw explain(error, value, 'value');
    }
    return this.#finish(writer);
  }

  /** Decodes to an array. An object that occurs in two arguments arrives as one. */
  encodeArguments(args: readonly unknown[], moved?: readonly object[]): Encoded {
    const writer = this.#borrowWriter(moved);
    try {
      writer.tuple(args);
    } catch (error) {
      throw explain(error, args, 'arguments');
    }
    return this.#finish(writer);
  }

  /** Never fails: what cannot be copied is replaced by an error that says so. */
  encodeThrown(thrown: unknown): Encoded {
    try {
      return this.encode(thrown);
    } catch (failure) {
      return this.encode(standInFor(failure));
    }
  }

  /** Decodes to an array whose elements share no objects, as if each had been sent alone. */
  encodeEach(values: ArrayLike<unknown>, start: number, end: number): Encoded {
    const writer = this.#borrowWriter(undefined);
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
    return this.#finish(writer);
  }

  /** `byteLength` is exactly that of the `Encoded`. The result never aliases `source`. */
  decode(source: Bytes, offset: number, byteLength: number, attachments: readonly object[]): unknown {
    const reader = this.#idleReader ?? new Reader(this.#table);
    this.#idleReader = undefined;
    const value = reader.read(source, offset, byteLength, attachments);
    this.#idleReader = reader;
    return value;
  }

  #borrowWriter(moved: readonly object[] | undefined): Writer {
    const writer = this.#idleWriter ?? new Writer(false, this.#table);
    this.#idleWriter = undefined;
    writer.begin(moved);
    return writer;
  }

  #finish(writer: Writer): Encoded {
    const encoded = writer.output.finish();
    this.#idleWriter = writer;
    return encoded;
  }
}

/** The functions of a codec with no table, whose bytes can be decoded anywhere. */
const plain = new Codec();
export const encode = plain.encode.bind(plain);
export const encodeArguments = plain.encodeArguments.bind(plain);
export const encodeThrown = plain.encodeThrown.bind(plain);
export const encodeEach = plain.encodeEach.bind(plain);
export const decode = plain.decode.bind(plain);
