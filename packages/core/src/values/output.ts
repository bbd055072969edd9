import { skuaError } from '../errors.js';
import { Bytes, cloneBytes, copyBytes, roundUpToEight } from './bytes.js';
import { Identities } from './identities.js';
import { writeNumbers } from './numbers.js';
import { packShort } from './short-strings.js';
import * as Tag from './tags.js';

/** A value that is ready to be written. */
export interface Encoded {
  readonly byteLength: number;
  /** What cannot become bytes and travels beside them, each once: shared buffers, host objects, moved objects. */
  readonly attachments: readonly object[];
  /** Call it once, before the next encoding on this thread, with an offset that is a multiple of 8. */
  writeTo(target: Bytes, offset: number): void;
}

interface Span {
  readonly content: string | Uint8Array;
  readonly byteLength: number;
}

export const NO_ATTACHMENTS: readonly object[] = Object.freeze([]);

const INITIAL_BYTES = 4096;
const RETAINED_BYTES = 2 ** 20;
const MAX_BYTES = 2 ** 31 - 8;
/** Up to here a loop beats making a view to copy from. */
const LOOP_WORDS = 96;
/** Past this many words a message is taken to hold many strings, which are cheaper to convert in bundles. */
const BUNDLING_WORDS = 128;
/** Small, because a decoded string may keep its whole bundle alive. */
const BUNDLE_LENGTH = 2048;
/** V8 answers this without a scan for a string that it stores one byte to a character. */
const BEYOND_LATIN1 = /[\u0100-\uffff]/;

function tooLarge(): Error {
  return skuaError('ERR_SKUA_LIMIT', 'Cannot copy a value of 2 GiB or more. Put it in shared memory.');
}

/** A message under construction: its words, its spans and its attachments. */
export class Output implements Encoded {
  byteLength = 0;
  attachments = NO_ATTACHMENTS;
  /** In words. */
  position = 0;
  #scratch = new Bytes(new ArrayBuffer(INITIAL_BYTES));
  #words = this.#scratch.words;
  /** Large content is only referred to, so that it is copied once: straight to the target. */
  readonly #spans: Span[] = [];
  /** The text of the open bundle, the span that will hold it, and the position of its tag. */
  #bundle = '';
  #bundleSpan = -1;
  #bundlePosition = 0;
  readonly #attached = new Identities();
  /** Whether binary data may change before `writeTo`. */
  readonly #snapshots: boolean;

  constructor(snapshots: boolean) {
    this.#snapshots = snapshots;
  }

  get spanCount(): number {
    return this.#spans.length;
  }

  get attachmentCount(): number {
    return this.#attached.list.size;
  }

  word(word: number): void {
    this.#reserve(1);
    this.#words[this.position++] = word;
  }

  head(tag: number, operand: number): void {
    this.word(tag | (operand << Tag.BITS));
  }

  counted(tag: number, count: number): void {
    this.head(tag, Math.min(count, Tag.LONG));
    if (count >= Tag.LONG) this.word(count);
  }

  copyWords(source: readonly number[]): void {
    this.#reserve(source.length);
    const words = this.#words;
    const start = this.position;
    for (let i = 0; i < source.length; i++) words[start + i] = source[i]!;
    this.position = start + source.length;
  }

  patch(position: number, word: number): void {
    this.#words[position] = word;
  }

  number(value: number): void {
    this.#reserve(3);
    const at = this.position;
    if ((value << 1) >> 1 === value && !Object.is(value, -0)) {
      this.#words[at] = (value << 1) | 1;
      this.position = at + 1;
    } else {
      this.#words[at] = Tag.DOUBLE;
      this.#scratch.data.setFloat64((at + 1) * 4, value, true);
      this.position = at + 3;
    }
  }

  numbers(numbers: readonly number[], width: number): void {
    this.head(Tag.NUMBERS, width);
    this.word(numbers.length);
    this.#reserve(numbers.length * width);
    writeNumbers(numbers, width, this.#scratch, this.position);
    this.position += numbers.length * width;
  }

  bigint(value: bigint): void {
    if (BigInt.asIntN(64, value) === value) {
      this.word(Tag.BIGINT64);
      this.#reserve(2);
      this.#scratch.data.setBigInt64(this.position * 4, value, true);
      this.position += 2;
    } else {
      this.head(Tag.BIGINT, value < 0n ? 1 : 0);
      this.string((value < 0n ? -value : value).toString(16));
    }
  }

  string(text: string): void {
    const { position } = this;
    // The scratch buffer always has room for this much.
    if (position <= BUNDLING_WORDS && text.length <= Tag.SHORT_STRING_LENGTH)
      this.position = packShort(text, this.#words, position);
    else this.#longOrLate(text);
  }

  #longOrLate(text: string): void {
    if (text.length <= 2) {
      this.#reserve(2);
      this.position = packShort(text, this.#words, this.position);
    } else if (this.position > BUNDLING_WORDS && text.length < 1 << Tag.BUNDLED_LENGTH_BITS) {
      this.#addToBundle(text);
    } else {
      const wide = BEYOND_LATIN1.test(text);
      this.word(wide ? Tag.UTF16 : Tag.LATIN1);
      this.#run(text, wide ? text.length * 2 : text.length);
    }
  }

  bytes(bytes: Uint8Array): void {
    this.#run(this.#snapshots && bytes.length >= Tag.SPAN_BYTES ? cloneBytes(bytes) : bytes, bytes.length);
  }

  /** Returns the attachment's index. */
  attach(attachment: object): number {
    const index = this.#attached.visit(attachment);
    return index < 0 ? this.attachmentCount - 1 : index;
  }

  /** Takes back everything after the given point. */
  rewind(position: number, spanCount: number, attachmentCount: number): void {
    this.position = position;
    while (this.#spans.length > spanCount) this.#spans.pop();
    if (this.#bundleSpan >= spanCount) this.#forgetBundle();
    this.#attached.truncate(attachmentCount);
  }

  finish(): Encoded {
    if (this.#bundleSpan >= 0) this.#closeBundle();
    this.byteLength = this.position * 4;
    for (let i = 0; i < this.#spans.length; i++) {
      this.byteLength = roundUpToEight(this.byteLength) + roundUpToEight(this.#spans[i]!.byteLength);
    }
    if (this.byteLength > MAX_BYTES) throw tooLarge();
    const { items, size } = this.#attached.list;
    this.attachments =
      size === 0 ? NO_ATTACHMENTS : ((size === 1 ? [items[0]] : items.slice(0, size)) as object[]);
    return this;
  }

  writeTo(target: Bytes, offset: number): void {
    const count = this.position;
    if (count <= LOOP_WORDS) {
      const from = this.#words;
      const to = target.words;
      const start = offset >>> 2;
      for (let i = 0; i < count; i++) to[start + i] = from[i]!;
    } else {
      copyBytes(new Uint8Array(this.#scratch.buffer, 0, count * 4), target.octets, offset);
    }
    for (let i = 0, start = offset + this.byteLength; i < this.#spans.length; i++) {
      const { content, byteLength } = this.#spans[i]!;
      start -= roundUpToEight(byteLength);
      place(content, byteLength, target, start);
    }
    this.clear();
  }

  /** Lets go of the value's memory. `byteLength` and `attachments` stay readable. */
  clear(): void {
    this.rewind(0, 0, 0);
    if (this.#words.length > RETAINED_BYTES / 4) this.#resize(RETAINED_BYTES);
  }

  #addToBundle(text: string): void {
    if (this.#bundle.length > BUNDLE_LENGTH) this.#closeBundle();
    this.head(Tag.BUNDLED, ((this.#bundle.length + text.length) << Tag.BUNDLED_LENGTH_BITS) | text.length);
    if (this.#bundleSpan < 0) {
      this.#reserve(2);
      this.#bundleSpan = this.#spans.push({ content: '', byteLength: 0 }) - 1;
      this.#bundlePosition = this.position;
      this.position += 2;
    }
    this.#bundle += text;
  }

  #closeBundle(): void {
    const content = this.#bundle;
    const wide = BEYOND_LATIN1.test(content);
    const byteLength = wide ? content.length * 2 : content.length;
    this.#spans[this.#bundleSpan] = { content, byteLength };
    this.patch(this.#bundlePosition, wide ? Tag.UTF16 : Tag.LATIN1);
    this.patch(this.#bundlePosition + 1, byteLength);
    this.#forgetBundle();
  }

  #forgetBundle(): void {
    this.#bundle = '';
    this.#bundleSpan = -1;
  }

  #run(content: string | Uint8Array, byteLength: number): void {
    this.word(byteLength);
    if (byteLength < Tag.SPAN_BYTES) {
      const size = (byteLength + 3) >> 2;
      this.#reserve(size + 1);
      // Padding must not carry bytes of an earlier message.
      this.#words[this.position + (byteLength >> 2)] = 0;
      place(content, byteLength, this.#scratch, this.position * 4);
      this.position += size;
    } else {
      this.#spans.push({ content, byteLength });
    }
  }

  #reserve(words: number): void {
    if (this.position + words > this.#words.length) this.#grow((this.position + words) * 4);
  }

  #grow(needed: number): void {
    if (needed > MAX_BYTES) throw tooLarge();
    this.#resize(Math.min(MAX_BYTES, needed * 4));
  }

  #resize(byteLength: number): void {
    const scratch = new Bytes(new ArrayBuffer(byteLength));
    scratch.words.set(this.#words.subarray(0, this.position));
    this.#scratch = scratch;
    this.#words = scratch.words;
  }
}

function place(content: string | Uint8Array, byteLength: number, target: Bytes, offset: number): void {
  if (typeof content !== 'string') copyBytes(content, target.octets, offset);
  else if (content.length === byteLength) target.octets.latin1Write(content, offset, byteLength);
  else target.octets.ucs2Write(content, offset, byteLength);
}
