import { skuaError } from '../errors.js';
import { Bytes, Codec, type Encoded } from '../values/codec.js';
import { ShapeTable } from '../values/shape-table.js';
import type { Courier, Loan } from './courier.js';
import { MAX_BLOCK_BYTES } from './free-lists.js';
import { Field, INLINE_BYTES, SHAPES_START } from './layout.js';
import { NumberLists } from './number-lists.js';
import { RecordTable } from './record-table.js';
import { addressOf, type Records } from './records.js';
import { ViewLists } from './view-lists.js';

/**
 * A record's FORMAT word is tickets:27 | lent:1 | failed:1 | format:3. Encoded data is the tickets of its
 * attachments, as doubles, and then LENGTH bytes.
 */
enum Format {
  /** Also the value `undefined`. */
  EMPTY = 0,
  /** One value, and arguments. See number-lists.ts. */
  NUMBER = 1,
  NUMBERS = 2,
  INLINE = 3,
  BLOCK = 4,
  /** Too large for the heap, or the heap is full: in a buffer of its own, whose ticket is inline. */
  BUFFER = 5,
  /** Arguments, and one value. See view-lists.ts. */
  VIEW_LIST = 6,
  VIEW = 7,
}
const FORMAT_MASK = 7;
const FAILED = 8;
/** The tickets are loans that the record's owner has pinned, not gifts. */
const LENT = 16;
const TICKETS_SHIFT = 5;

const MAX_PAYLOAD_BYTES = 2 ** 31 - 1;
const NOTHING: readonly never[] = [];

/** The loans that came with a record's arguments. Its owner holds them until the result is in. */
export type Borrowed = readonly Loan[];

/** A result is searched for this many of them, and carries any others as gifts. */
const MAX_BORROWED = 32;

export interface Outcome {
  readonly failed: boolean;
  readonly value: unknown;
}

/** Writes and reads the value that a record carries: first its arguments, then its result. */
export class Payloads {
  /** What the last `read` borrowed. The reader takes it from here. */
  borrowed: Borrowed | undefined;
  /** For values that go into this pool's records, and nowhere else. */
  readonly codec: Codec;
  readonly #records: Records;
  readonly #courier: Courier;
  readonly #words: Int32Array;
  readonly #doubles: Float64Array;
  readonly #bytes: Bytes;
  readonly #numberLists: NumberLists;
  readonly #viewLists: ViewLists;
  readonly #pins = new RecordTable<Loan[]>();

  constructor(records: Records, courier: Courier) {
    this.codec = new Codec(new ShapeTable(records.words.subarray(SHAPES_START)));
    this.#records = records;
    this.#courier = courier;
    this.#words = records.words;
    this.#doubles = new Float64Array(records.words.buffer);
    this.#bytes = new Bytes(records.words.buffer);
    this.#numberLists = new NumberLists(this.#words, this.#doubles);
    this.#viewLists = new ViewLists(this.#words, this.#doubles);
  }

  /** Writes arguments that are all numbers, or says that they are not. */
  writeNumbers(id: number, args: readonly unknown[]): boolean {
    const at = addressOf(id);
    if (!this.#numberLists.write(at, args)) return false;
    this.#words[at + Field.FORMAT] = Format.NUMBERS;
    return true;
  }

  /** Writes arguments that are a few numbers and views on shared memory, or says that they are not. */
  writeViews(id: number, args: readonly unknown[]): boolean {
    const at = addressOf(id);
    const buffers = this.#viewLists.write(at, args);
    if (buffers === undefined) return false;
    const first = (at + Field.INLINE) >> 1;
    for (let i = 0; i < buffers.length; i++)
      this.#doubles[first + i] = this.#pin(id, this.#courier.lend(buffers[i]!));
    this.#words[at + Field.FORMAT] = (buffers.length << TICKETS_SHIFT) | LENT | Format.VIEW_LIST;
    return true;
  }

  writeArguments(id: number, args: readonly unknown[]): void {
    if (!this.writeNumbers(id, args) && !this.writeViews(id, args))
      this.writeLent(id, this.codec.encodeArguments(args));
  }

  /** Writes a value that any worker may read. `moved` maps its transferred attachments to what they became. */
  writeLent(id: number, encoded: Encoded, moved?: ReadonlyMap<object, object>): void {
    this.#write(id, encoded, LENT, (object, once) => {
      const detached = moved?.get(object);
      return this.#pin(
        id,
        detached === undefined ? this.#courier.lend(object, once) : this.#courier.hold(detached),
      );
    });
  }

  /** Keeps the loan until the record is freed, and returns its ticket. */
  #pin(id: number, loan: Loan): number {
    const pins = this.#pins.get(id);
    if (pins === undefined) this.#pins.add(id, [loan]);
    else pins.push(loan);
    return loan.ticket;
  }

  /** Writes a value for the thread `reader` alone. */
  writeResult(
    id: number,
    value: unknown,
    reader: number,
    borrowed?: Borrowed,
    moved?: readonly object[],
  ): void {
    const at = addressOf(id);
    if (typeof value === 'number') {
      this.#numberLists.writeOne(at, value);
      this.#words[at + Field.FORMAT] = Format.NUMBER;
    } else if (value !== undefined) {
      const buffers =
        ArrayBuffer.isView(value) && moved === undefined ? this.#viewLists.write(at, [value]) : undefined;
      if (buffers === undefined) {
        this.writeGiven(id, this.codec.encode(value, moved), reader, borrowed, moved);
        return;
      }
      this.#doubles[(at + Field.INLINE) >> 1] = this.#give(buffers[0]!, reader, borrowed, undefined);
      this.#words[at + Field.FORMAT] = (1 << TICKETS_SHIFT) | Format.VIEW;
    }
  }

  writeGiven(
    id: number,
    encoded: Encoded,
    reader: number,
    borrowed?: Borrowed,
    moved?: readonly object[],
  ): void {
    this.#write(id, encoded, 0, (object) => this.#give(object, reader, borrowed, moved));
  }

  /** A ticket for the object. What the reader has lent needs no gift. */
  #give(
    object: object,
    reader: number,
    borrowed: Borrowed | undefined,
    moved: readonly object[] | undefined,
  ): number {
    const ticket = borrowed?.find((loan) => loan.object === object)?.ticket;
    return ticket ?? this.#courier.give(reader, object, moved?.includes(object) ?? false);
  }

  /** Replaces whatever the record holds. */
  writeFailure(id: number, thrown: unknown, reader: number): void {
    const at = addressOf(id);
    for (const ticket of this.#gifts(at)) this.#courier.revoke(reader, ticket);
    this.#words[at + Field.FORMAT] = Format.EMPTY;
    this.writeGiven(id, this.codec.encodeThrown(thrown), reader);
    this.#words[at + Field.FORMAT]! |= FAILED;
  }

  /** The ticket of an attachment that this thread needs in order to read the record and lacks, or 0. */
  missing(id: number): number {
    const at = addressOf(id);
    const format = this.#words[at + Field.FORMAT]!;
    if (format >> TICKETS_SHIFT === 0 && (format & FORMAT_MASK) !== Format.BUFFER) return 0;
    return this.#tickets(at, format).find((ticket) => this.#courier.peek(ticket) === undefined) ?? 0;
  }

  holdsNumber(id: number): boolean {
    return this.#words[addressOf(id) + Field.FORMAT] === Format.NUMBER;
  }

  takeNumber(id: number): number {
    const at = addressOf(id);
    this.#words[at + Field.FORMAT] = Format.EMPTY;
    return this.#numberLists.readOne(at);
  }

  /** Reads a result and empties the record. One that cannot be read is a failure. */
  takeOutcome(id: number): Outcome {
    const failed = (this.#records.get(id, Field.FORMAT) & FAILED) !== 0;
    try {
      return { failed, value: this.take(id) };
    } catch (error) {
      return { failed: true, value: error };
    }
  }

  /** Reads the value and empties the record. */
  take(id: number): unknown {
    const format = addressOf(id) + Field.FORMAT;
    try {
      return this.read(id);
    } finally {
      this.#words[format] = Format.EMPTY;
    }
  }

  read(id: number): unknown {
    const at = addressOf(id);
    const format = this.#words[at + Field.FORMAT]!;
    switch (format & FORMAT_MASK) {
      case Format.EMPTY:
        return undefined;
      case Format.NUMBER:
        return this.#numberLists.readOne(at);
      case Format.NUMBERS:
        return this.#numberLists.read(at);
      case Format.VIEW_LIST:
        return this.#viewLists.read(at, this.#attachments(at, format));
      case Format.VIEW:
        return this.#viewLists.read(at, this.#attachments(at, format))[0];
      default:
        return this.#decode(at, format);
    }
  }

  /** Frees the record with whatever it holds. */
  dispose(id: number): void {
    const at = addressOf(id);
    if ((this.#words[at + Field.FORMAT]! | this.#words[at + Field.BLOCK]!) !== 0 || this.#pins.size > 0)
      this.#empty(id);
    this.#records.free(id);
  }

  #empty(id: number): void {
    const at = addressOf(id);
    if (this.#words[at + Field.FORMAT] !== Format.EMPTY) {
      for (const ticket of this.#gifts(at)) this.#courier.redeem(ticket);
      this.#words[at + Field.FORMAT] = Format.EMPTY;
    }
    const pins = this.#pins.get(id);
    if (pins !== undefined) {
      for (let i = 0; i < pins.length; i++) this.#courier.unpin(pins[i]!);
      this.#pins.delete(id);
    }
    this.#records.releaseBlock(id);
  }

  #write(
    id: number,
    encoded: Encoded,
    flags: number,
    ticketFor: (object: object, once: boolean) => number,
  ): void {
    const words = this.#words;
    const at = addressOf(id);
    const { attachments, byteLength } = encoded;
    const header = attachments.length * 8;
    const size = header + byteLength;
    let start = at + Field.INLINE;
    let format: number = Format.INLINE;
    if (size > INLINE_BYTES) {
      start = size > MAX_BLOCK_BYTES ? 0 : this.#records.reserveBlock(id, size);
      format = start === 0 ? Format.BUFFER : Format.BLOCK;
    }
    let doubles = this.#doubles;
    if (format === Format.BUFFER) {
      const buffer = allocateBuffer(size);
      doubles = new Float64Array(buffer, 0, attachments.length);
      encoded.writeTo(new Bytes(buffer), header);
      for (let i = 0; i < attachments.length; i++) doubles[i] = ticketFor(attachments[i]!, false);
      this.#doubles[(at + Field.INLINE) >> 1] = ticketFor(buffer, true);
    } else {
      encoded.writeTo(this.#bytes, start * 4 + header);
      for (let i = 0; i < attachments.length; i++)
        doubles[(start >> 1) + i] = ticketFor(attachments[i]!, false);
    }
    words[at + Field.LENGTH] = byteLength;
    words[at + Field.FORMAT] = (attachments.length << TICKETS_SHIFT) | flags | format;
  }

  /** Where the data is in the region, in words. */
  #start(at: number, format: number): number {
    return (format & FORMAT_MASK) === Format.BLOCK ? this.#words[at + Field.BLOCK]! : at + Field.INLINE;
  }

  /** The attachments' tickets, followed for a BUFFER payload by the buffer's own. */
  #tickets(at: number, format: number): number[] {
    const count = format >> TICKETS_SHIFT;
    const first = this.#start(at, format) >> 1;
    if ((format & FORMAT_MASK) === Format.BUFFER) {
      const own = this.#doubles[first]!;
      const buffer = this.#courier.peek(own) as SharedArrayBuffer | undefined;
      return buffer === undefined ? [own] : [...new Float64Array(buffer, 0, count), own];
    }
    // A literal is far cheaper than an array that grows.
    if (count === 1) return [this.#doubles[first]!];
    const tickets: number[] = [];
    for (let i = 0; i < count; i++) tickets.push(this.#doubles[first + i]!);
    return tickets;
  }

  /** The tickets of a result, which may be gifts. */
  #gifts(at: number): readonly number[] {
    const format = this.#words[at + Field.FORMAT]!;
    return (format & FORMAT_MASK) >= Format.INLINE && (format & LENT) === 0
      ? this.#tickets(at, format)
      : NOTHING;
  }

  #decode(at: number, format: number): unknown {
    const length = this.#words[at + Field.LENGTH]!;
    const header = (format >> TICKETS_SHIFT) * 8;
    if ((format & FORMAT_MASK) === Format.BUFFER) {
      const objects = this.#redeemAll(at, format);
      return this.codec.decode(new Bytes(objects.pop() as SharedArrayBuffer), header, length, objects);
    }
    const objects = header === 0 ? NOTHING : this.#attachments(at, format);
    return this.codec.decode(this.#bytes, this.#start(at, format) * 4 + header, length, objects);
  }

  /** For a payload in the region. Most that have attachments have one loan. */
  #attachments(at: number, format: number): object[] {
    const only =
      format >> TICKETS_SHIFT === 1
        ? this.#courier.loanOf(this.#doubles[this.#start(at, format) >> 1]!)
        : undefined;
    if (only === undefined) return this.#redeemAll(at, format);
    if ((format & LENT) !== 0) this.borrowed = [only];
    return [only.object];
  }

  #redeemAll(at: number, format: number): object[] {
    const objects: object[] = [];
    const borrowed: Loan[] = [];
    for (const ticket of this.#tickets(at, format)) {
      const loan = this.#courier.loanOf(ticket);
      if (loan !== undefined && borrowed.length < MAX_BORROWED) borrowed.push(loan);
      objects.push(loan?.object ?? this.#courier.redeem(ticket) ?? lost());
    }
    if ((format & LENT) !== 0) this.borrowed = borrowed;
    return objects;
  }
}

function allocateBuffer(size: number): SharedArrayBuffer {
  if (size <= MAX_PAYLOAD_BYTES) return new SharedArrayBuffer(size);
  throw skuaError(
    'ERR_SKUA_LIMIT',
    `A value takes ${size} bytes, and the limit is 2 GiB. Pass it in a sharedArray, which is not copied.`,
  );
}

function lost(): never {
  throw skuaError('ERR_SKUA_WORKER_EXIT', 'A shared buffer was lost with the worker that was sending it.');
}
