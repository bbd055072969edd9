import { aroundMessage, forEachField, headOf } from './error-parts.js';
import { Identities } from './identities.js';
import * as Kind from './kinds.js';
import { widthOf } from './numbers.js';
import { NO_ATTACHMENTS, Output } from './output.js';
import { elementsOf, type Properties, valuesOf } from './properties.js';
import { Refusal } from './refusal.js';
import { compileWriting, USES_BEFORE_COMPILING } from './shape-code.js';
import { NO_ENTRY, type ShapeTable } from './shape-table.js';
import { shapeToWrite, type WrittenShape } from './shapes.js';
import * as Tag from './tags.js';
import { bytesOf, isShared, lengthOf, maxByteLengthOf, typeOf } from './views.js';

interface Postponed {
  readonly container: object;
  readonly kind: number;
  /** Inside an error, where what cannot be copied is dropped. */
  readonly optional: boolean;
}

/** Shapes that are used less often would only fill the table. */
const USES_BEFORE_TABLING = 16;

let messageCount = 0;

/** Walks values and writes them to its output. */
export class Writer {
  readonly output: Output;
  readonly #table: ShapeTable | undefined;
  readonly #seen = new Identities();
  #postponed: Postponed[] = [];
  #optional = false;
  #moved = NO_ATTACHMENTS;
  /** A serial number for the message, by which a shape knows that it has been spelled out there. */
  #message = 0;
  #shapeCount = 0;

  constructor(snapshots: boolean, table?: ShapeTable) {
    this.#table = table;
    this.output = new Output(snapshots);
  }

  begin(moved: readonly object[] = NO_ATTACHMENTS): void {
    if (this.output.position > 0 || this.output.attachmentCount > 0) this.output.clear();
    this.#message = ++messageCount;
    this.#shapeCount = 0;
    this.#moved = moved;
    this.output.word(Tag.TREE);
    for (let i = 0; i < moved.length; i++) this.output.attach(moved[i]!);
  }

  /** Writes a value that shares no objects with what came before. */
  root(value: unknown): void {
    this.value(value, 0);
    if (typeof value === 'object') this.#endRoot();
  }

  tuple(values: readonly unknown[]): void {
    this.#sequence(Tag.TUPLE, values, 0);
    this.#endRoot();
  }

  /** Like `root`, but a failure leaves the message as it was. */
  rootOrNothing(value: unknown): void {
    this.#atomically(value, this.root);
  }

  #atomically<T>(subject: T, write: (this: Writer, subject: T) => void): void {
    const { position, spanCount, attachmentCount } = this.output;
    const seenCount = this.#seen.list.size;
    const postponedCount = this.#postponed.length;
    const shapeCount = this.#shapeCount;
    try {
      write.call(this, subject);
    } catch (error) {
      this.output.rewind(position, spanCount, attachmentCount);
      this.#seen.truncate(seenCount);
      this.#postponed.length = postponedCount;
      this.#shapeCount = shapeCount;
      this.#message = ++messageCount;
      throw error;
    }
  }

  #endRoot(): void {
    if (this.#postponed.length > 0) this.#writePostponed();
    this.#seen.truncate(0);
  }

  #writePostponed(): void {
    for (const { container, kind, optional } of this.#postponed) {
      this.#optional = optional;
      try {
        this.#atomically(container, () => this.#contents(container, kind, 0));
      } catch (error) {
        if (!optional) throw error;
        this.output.word(Tag.UNDEFINED);
      }
    }
    this.#optional = false;
    this.#postponed = [];
  }

  value(value: unknown, depth: number): void {
    const { output } = this;
    if (typeof value === 'number') output.number(value);
    else if (typeof value === 'string') output.string(value);
    else if (typeof value === 'boolean') output.word(value ? Tag.TRUE : Tag.FALSE);
    else if (typeof value === 'object' && value !== null) this.#object(value, depth);
    else this.#rare(value);
  }

  #rare(value: unknown): void {
    const { output } = this;
    if (value === null) output.word(Tag.NULL);
    else if (value === undefined) output.word(Tag.UNDEFINED);
    else if (typeof value === 'bigint') output.bigint(value);
    else throw new Refusal(value);
  }

  #object(value: object, depth: number): void {
    const number = this.#seen.visit(value);
    if (number >= 0) {
      this.output.patch(0, Tag.GRAPH);
      this.output.head(Tag.SEEN, number);
      return;
    }
    const kind = Kind.kindOf(value);
    if (kind > Kind.ARRAY || depth >= Tag.RECURSION_DEPTH) this.#other(value, kind, depth);
    else if (kind === Kind.RECORD) this.#record(value, depth + 1);
    else this.#array(value as unknown[], depth + 1);
  }

  #other(value: object, kind: number, depth: number): void {
    if (kind > Kind.LAST_CONTAINER) {
      this.#leaf(value, kind);
      return;
    }
    const message = kind === Kind.ERROR ? this.#errorHead(value) : '';
    if (depth < Tag.RECURSION_DEPTH) {
      this.#contents(value, kind, depth + 1, message);
    } else {
      this.output.head(Tag.LATER, kind);
      this.#postponed.push({ container: value, kind, optional: this.#optional });
    }
  }

  #contents(container: object, kind: number, depth: number, message = ''): void {
    if (kind === Kind.RECORD) this.#record(container, depth);
    else if (kind === Kind.ARRAY) this.#array(container as unknown[], depth);
    else if (kind === Kind.ERROR) this.#errorFields(container, depth, message);
    else this.#sequence(kind === Kind.MAP ? Tag.MAP : Tag.SET, Kind.membersOf(container, kind), depth);
  }

  #record(record: object, depth: number): void {
    const { output } = this;
    const keys = Object.keys(record);
    const shape = shapeToWrite(keys, depth);
    if (shape === undefined) {
      output.word(Tag.DICTIONARY);
      this.#entries(record, keys, depth);
      return;
    }
    const table = this.#table;
    const entry = table === undefined || shape.uses < USES_BEFORE_TABLING ? NO_ENTRY : table.entryOf(shape);
    if (entry === NO_ENTRY) this.#spell(shape);
    else output.head(Tag.TABLED_SHAPE, entry);
    if (shape.write !== undefined) {
      shape.write(this, record, depth);
      return;
    }
    if (++shape.uses === USES_BEFORE_COMPILING) shape.write = compileWriting(keys);
    const values = valuesOf(record, keys);
    for (let i = 0; i < values.length; i++) this.value(values[i], depth);
  }

  #spell(shape: WrittenShape): void {
    const { output } = this;
    if (shape.message === this.#message) {
      output.head(Tag.KNOWN_SHAPE, shape.number);
    } else {
      shape.message = this.#message;
      shape.number = this.#shapeCount++;
      output.head(Tag.NEW_SHAPE, shape.words.length);
      output.copyWords(shape.words);
    }
  }

  #array(array: unknown[], depth: number): void {
    const elements = elementsOf(array);
    if (elements !== undefined) {
      const width = widthOf(elements);
      if (width > 0) this.output.numbers(elements as number[], width);
      else this.#sequence(Tag.ARRAY, elements, depth);
    } else {
      this.output.word(Tag.IRREGULAR_ARRAY);
      this.output.word(array.length);
      this.#entries(array, Object.keys(array), depth);
    }
  }

  #sequence(tag: number, values: readonly unknown[], depth: number): void {
    const { output } = this;
    const { length } = values;
    output.counted(tag, length);
    for (let i = 0; i < length; i++) {
      const value = values[i];
      // Saves a call, and boxing the number for it.
      if (typeof value === 'number') output.number(value);
      else if (typeof value === 'string') output.string(value);
      else this.value(value, depth);
    }
  }

  #entries(source: object, keys: readonly string[], depth: number): void {
    this.output.word(keys.length);
    for (const key of keys) {
      this.output.string(key);
      this.value((source as Properties)[key], depth);
    }
  }

  /** Returns the message. */
  #errorHead(error: object): string {
    const { type, name, message } = headOf(error);
    this.output.head(Tag.ERROR, type);
    this.output.string(name);
    this.output.string(message);
    return message;
  }

  #errorFields(error: object, depth: number, message: string): void {
    const { output } = this;
    output.word(Tag.FIELDS);
    const countPosition = output.position;
    output.word(0);
    let count = 0;
    const wasOptional = this.#optional;
    this.#optional = true;
    forEachField(error, (key, value, enumerable) => {
      const around =
        count === 0 && key === 'stack' && !enumerable ? aroundMessage(value, message) : undefined;
      this.#atomically(value, () => {
        if (around !== undefined) {
          output.word(Tag.NULL);
          for (const text of around) output.string(text);
          return;
        }
        output.word(enumerable ? Tag.TRUE : Tag.FALSE);
        output.string(key);
        this.value(value, depth);
      });
      count++;
    });
    this.#optional = wasOptional;
    output.patch(countPosition, count);
  }

  #leaf(value: object, kind: number): void {
    const { output } = this;
    if (kind === Kind.VIEW) {
      this.#view(value as ArrayBufferView);
    } else if (kind === Kind.DATE) {
      output.word(Tag.DATE);
      output.number(Date.prototype.getTime.call(value));
    } else if (kind === Kind.SHARED_BUFFER || this.#moved.includes(value)) {
      output.head(Tag.ATTACHMENT, output.attach(value));
    } else if (kind === Kind.ARRAY_BUFFER) {
      output.word(Tag.ARRAY_BUFFER);
      this.value(maxByteLengthOf(value as ArrayBuffer), 0);
      output.bytes(bytesOf(value as ArrayBuffer));
    } else if (kind === Kind.REGEXP) {
      output.word(Tag.REGEXP);
      output.string((value as RegExp).source);
      output.string((value as RegExp).flags);
    } else if (kind === Kind.BOXED) {
      output.word(Tag.BOXED);
      this.value(Kind.unbox(value), 0);
    } else {
      output.head(Tag.ATTACHMENT, output.attach(Kind.cloneHost(value)));
    }
  }

  #view(view: ArrayBufferView): void {
    const { output } = this;
    const { buffer } = view;
    const type = typeOf(view);
    if (isShared(buffer) || this.#moved.includes(buffer)) {
      output.head(Tag.ATTACHED_VIEW, type);
      output.word(output.attach(buffer));
      output.number(view.byteOffset);
      this.value(lengthOf(view, type, buffer), 0);
    } else {
      output.head(Tag.VIEW, type);
      output.bytes(bytesOf(view));
    }
  }
}
