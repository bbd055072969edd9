import { skuaError } from '../errors.js';
import { Bytes, cloneBytes, copyBytes, roundUpToEight } from './bytes.js';
import { Identities } from './identities.js';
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
  /** How far before the end of the message it starts. */
  readonly distance: number;
}

export const NO_ATTACHMENTS: readonly object[] = Object.freeze([]);

const INITIAL_BYTES = 4096;
const RETAINED_BYTES = 2 ** 20;
const MAX_BYTES = 2 ** 31 - 8;
/** Up to here a loop beats making a view to copy from. */
const LOOP_WORDS = 96;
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
  #spanBytes = 0;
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
    if (text.length <= Tag.SHORT_STRING_LENGTH) {
      this.#reserve(1 + Tag.SHORT_STRING_LENGTH / 2);
      this.#words[this.position] = Tag.SHORT_STRING | (text.length << Tag.BITS);
      this.position = packShort(text, this.#words, this.position + 1);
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
    this.#spanBytes = spanCount === 0 ? 0 : this.#spans[spanCount - 1]!.distance;
    this.#attached.truncate(attachmentCount);
  }

  finish(): Encoded {
    const streamBytes = this.position * 4;
    this.byteLength = this.#spanBytes === 0 ? streamBytes : roundUpToEight(streamBytes) + this.#spanBytes;
    if (this.byteLength > MAX_BYTES) throw tooLarge();
    const { items, size } = this.#attached.list;
    this.attachments = size === 0 ? NO_ATTACHMENTS : (items.slice(0, size) as object[]);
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
    for (let i = 0; i < this.#spans.length; i++) {
      const { content, byteLength, distance } = this.#spans[i]!;
      place(content, byteLength, target, offset + this.byteLength - distance);
    }
    this.clear();
  }

  /** Lets go of the value's memory. `byteLength` and `attachments` stay readable. */
  clear(): void {
    this.rewind(0, 0, 0);
    if (this.#words.length > RETAINED_BYTES / 4) this.#resize(RETAINED_BYTES);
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
      this.#spanBytes += roundUpToEight(byteLength);
      this.#spans.push({ content, byteLength, distance: this.#spanBytes });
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
