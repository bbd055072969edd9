import { skuaError } from '../errors.js';
import { Bytes, roundUpToEight } from './bytes.js';
import { makeError, setErrorField } from './error-parts.js';
import { ObjectList } from './identities.js';
import { emptyContainer } from './kinds.js';
import { readDoubles, readIntegers } from './numbers.js';
import { NO_ATTACHMENTS } from './output.js';
import { defineField, type Properties } from './properties.js';
import { compileReading, USES_BEFORE_COMPILING } from './shape-code.js';
import type { ShapeTable } from './shape-table.js';
import { type ReadShape, readShape } from './shapes.js';
import { unpackShort } from './short-strings.js';
import * as Tag from './tags.js';
import { cloneBuffer, cloneView, makeView } from './views.js';

const ODDBALLS = [undefined, null, false, true];
const NO_BYTES = new Bytes(new ArrayBuffer(0));

/** Rebuilds what a `Writer` wrote. */
export class Reader {
  readonly #table: ShapeTable | undefined;
  #source = NO_BYTES;
  #words = NO_BYTES.words;
  /** In words. */
  #position = 0;
  /** In bytes: the start of the span read last. */
  #spanStart = 0;
  #bundle = '';
  #attachments = NO_ATTACHMENTS;
  #isGraph = false;
  readonly #seen = new ObjectList();
  readonly #shapes = new ObjectList();
  #postponed: object[] = [];

  constructor(table: ShapeTable | undefined) {
    this.#table = table;
  }

  read(source: Bytes, offset: number, byteLength: number, attachments: readonly object[]): unknown {
    this.#source = source;
    this.#words = source.words;
    this.#position = offset >>> 2;
    this.#spanStart = offset + byteLength;
    this.#attachments = attachments;
    this.#isGraph = this.#word() === Tag.GRAPH;
    const value = this.#root();
    this.#shapes.truncate(0);
    this.#source = NO_BYTES;
    this.#words = NO_BYTES.words;
    this.#attachments = NO_ATTACHMENTS;
    return value;
  }

  #word(): number {
    return this.#words[this.#position++]!;
  }

  /** Steps over that many words, and returns the position of the first. */
  #skip(words: number): number {
    const start = this.#position;
    this.#position = start + words;
    return start;
  }

  #count(operand: number): number {
    return operand === Tag.LONG ? this.#word() : operand;
  }

  #root(): unknown {
    const value = this.value();
    if (this.#postponed.length > 0) this.#readPostponed();
    if (this.#isGraph) this.#seen.truncate(0);
    return value;
  }

  #note<T extends object>(object: T): T {
    return this.#isGraph ? this.#seen.add(object) : object;
  }

  #readPostponed(): void {
    for (const container of this.#postponed) this.#contents(this.#word(), container);
    this.#postponed = [];
  }

  /** Small enough to be inlined, which keeps numbers unboxed. */
  value(): unknown {
    const head = this.#word();
    if (head & 1) return head >> 1;
    if (head !== Tag.DOUBLE) return this.#tagged(head);
    this.#position += 2;
    return this.#source.data.getFloat64((this.#position - 2) * 4, true);
  }

  #tagged(head: number): unknown {
    const operand = head >>> Tag.BITS;
    switch (head & Tag.MASK) {
      case Tag.SHORT_STRING:
        return unpackShort(this.#words, this.#skip((operand + 3) >> 2), operand, 0);
      case Tag.SHORT_WIDE_STRING:
        return unpackShort(this.#words, this.#skip((operand + 1) >> 1), operand, 1);
      case Tag.BUNDLED:
        return this.#bundled(operand);
      case Tag.TABLED_SHAPE:
      case Tag.KNOWN_SHAPE:
      case Tag.NEW_SHAPE:
        return this.#record(this.#shape(head));
      case Tag.TUPLE:
        return this.#array(this.#count(operand));
      case Tag.ARRAY:
        return this.#isGraph
          ? this.#elements(this.#seen.add(new Array(this.#count(operand))))
          : this.#array(this.#count(operand));
      case Tag.ODDBALL:
        return ODDBALLS[operand];
      case Tag.LATIN1:
      case Tag.UTF16: {
        const byteLength = this.#word();
        return this.#text(head, this.#run(byteLength), byteLength);
      }
      case Tag.NUMBERS:
        return this.#note(this.#numbers(operand));
      case Tag.SEEN:
        return this.#seen.items[operand];
      case Tag.LIST:
        return this.#list();
      case Tag.BIGINT64:
        this.#position += 2;
        return this.#source.data.getBigInt64((this.#position - 2) * 4, true);
      case Tag.BIGINT:
        return BigInt(`0x${this.value()}`) * (operand === 1 ? -1n : 1n);
      case Tag.DICTIONARY:
        return this.#contents(head, this.#note({}));
      case Tag.IRREGULAR_ARRAY:
        return this.#contents(head, this.#note([]));
      case Tag.MAP:
        return this.#contents(head, this.#note(new Map()));
      case Tag.SET:
        return this.#contents(head, this.#note(new Set()));
      case Tag.ERROR: {
        const error = makeError({ type: operand, name: this.#string(), message: this.#string() });
        return this.#contents(this.#word(), this.#note(error));
      }
      case Tag.LATER:
        return this.#contents(head, this.#note(emptyContainer(operand)));
      default:
        return this.#note(this.#leaf(head & Tag.MASK, operand));
    }
  }

  #leaf(tag: number, operand: number): object {
    switch (tag) {
      case Tag.ATTACHED_VIEW: {
        const buffer = this.#attachments[this.#word()] as ArrayBufferLike;
        return makeView(operand, buffer, this.value() as number, this.value() as number | undefined);
      }
      case Tag.VIEW:
        return cloneView(operand, this.#bytes());
      case Tag.DATE:
        return new Date(this.value() as number);
      case Tag.ATTACHMENT:
        return this.#attachments[operand]!;
      case Tag.ARRAY_BUFFER: {
        const maxByteLength = this.value() as number | undefined;
        return cloneBuffer(this.#bytes(), maxByteLength);
      }
      case Tag.REGEXP:
        return new RegExp(this.#string(), this.#string());
      case Tag.BOXED:
        return Object(this.value());
      default:
        return foreign();
    }
  }

  /** Fills a container that exists already, so that its contents can refer to it. */
  #contents(head: number, container: object): object {
    switch (head & Tag.MASK) {
      case Tag.TABLED_SHAPE:
      case Tag.KNOWN_SHAPE:
      case Tag.NEW_SHAPE:
        return this.#fields(this.#shape(head), container as Properties);
      case Tag.ARRAY:
        (container as unknown[]).length = this.#count(head >>> Tag.BITS);
        return this.#elements(container as unknown[]);
      case Tag.NUMBERS:
        for (const number of this.#numbers(head >>> Tag.BITS)) (container as unknown[]).push(number);
        break;
      case Tag.IRREGULAR_ARRAY:
        (container as unknown[]).length = this.#word() >>> 0;
        return this.#contents(Tag.DICTIONARY, container);
      case Tag.DICTIONARY:
        for (let n = this.#word(); n > 0; n--) defineField(container, this.#string(), this.value(), true);
        break;
      case Tag.MAP:
        for (let n = this.#count(head >>> Tag.BITS); n > 0; n -= 2) {
          (container as Map<unknown, unknown>).set(this.value(), this.value());
        }
        break;
      case Tag.SET:
        for (let n = this.#count(head >>> Tag.BITS); n > 0; n--)
          (container as Set<unknown>).add(this.value());
        break;
      case Tag.FIELDS:
        for (let n = this.#word(); n > 0; n--) this.#errorField(container as Error);
        break;
      case Tag.LATER:
        this.#postponed.push(container);
    }
    return container;
  }

  #errorField(error: Error): void {
    const flag = this.#word();
    if (flag === Tag.NULL)
      setErrorField(error, 'stack', this.#string() + error.message + this.#string(), false);
    else setErrorField(error, this.#string(), this.value(), flag === Tag.TRUE);
  }

  #shape(head: number): ReadShape {
    const operand = head >>> Tag.BITS;
    if ((head & Tag.MASK) === Tag.TABLED_SHAPE) return (this.#table ?? foreign()).shapeAt(operand);
    if ((head & Tag.MASK) === Tag.KNOWN_SHAPE) return this.#shapes.items[operand] as ReadShape;
    return this.#shapes.add(readShape(this.#words, this.#skip(operand), operand));
  }

  #record(shape: ReadShape): object {
    // In a graph the record must exist before its fields, which may refer to it.
    if (shape.read !== undefined && !this.#isGraph) return shape.read(this);
    if (++shape.uses === USES_BEFORE_COMPILING) shape.read = compileReading(shape.keys);
    return this.#fields(shape, this.#note({}));
  }

  #fields({ keys }: ReadShape, record: Properties): Properties {
    for (let i = 0; i < keys.length; i++) record[keys[i]!] = this.value();
    return record;
  }

  /** For an array that nothing refers to. A literal spares V8 a change of the elements' kind. */
  #array(length: number): unknown[] {
    if (length === 1) return [this.value()];
    if (length === 2) return [this.value(), this.value()];
    return length === 3 ? [this.value(), this.value(), this.value()] : this.#elements(new Array(length));
  }

  #elements(array: unknown[]): unknown[] {
    for (let i = 0, { length } = array; i < length; i++) array[i] = this.value();
    return array;
  }

  #list(): unknown[] {
    const list = new Array<unknown>(this.#word());
    for (let i = 0; i < list.length; i++) list[i] = this.#root();
    return list;
  }

  #numbers(width: number): number[] {
    const length = this.#word();
    const start = this.#skip(length * width);
    return (width === 1 ? readIntegers : readDoubles)(this.#source, start, length);
  }

  #bundled(operand: number): string {
    const end = operand >>> Tag.BUNDLED_LENGTH_BITS;
    const start = end - (operand & ((1 << Tag.BUNDLED_LENGTH_BITS) - 1));
    if (start === 0) {
      const tag = this.#word();
      const byteLength = this.#word();
      this.#bundle = this.#text(tag, this.#span(byteLength), byteLength);
    }
    return this.#bundle.slice(start, end);
  }

  #text(tag: number, start: number, byteLength: number): string {
    const { octets } = this.#source;
    const end = start + byteLength;
    return tag === Tag.LATIN1 ? octets.latin1Slice(start, end) : octets.ucs2Slice(start, end);
  }

  #string(): string {
    return this.#tagged(this.#word()) as string;
  }

  /** The source's own bytes, not a copy. */
  #bytes(): Uint8Array {
    const byteLength = this.#word();
    return new Uint8Array(this.#source.buffer, this.#run(byteLength), byteLength);
  }

  /** Steps over a run and returns its byte offset. */
  #run(byteLength: number): number {
    if (byteLength >= Tag.SPAN_BYTES) return this.#span(byteLength);
    return this.#skip((byteLength + 3) >> 2) * 4;
  }

  #span(byteLength: number): number {
    this.#spanStart -= roundUpToEight(byteLength);
    return this.#spanStart;
  }
}

function foreign(): never {
  throw skuaError('ERR_SKUA_INVALID_ARGUMENT', 'These bytes are not a value that Skua encoded.');
}
