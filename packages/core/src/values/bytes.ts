import { Buffer } from 'node:buffer';
import { noteBuffer } from './heap-anchor.js';

/** The methods behind `Buffer`'s `write` and `toString`, which skip their parsing of arguments. */
interface TextBuffer extends Buffer {
  latin1Write(text: string, offset: number, length: number): number;
  ucs2Write(text: string, offset: number, length: number): number;
  latin1Slice(start: number, end: number): string;
  ucs2Slice(start: number, end: number): string;
}

/** Views over one buffer, shared or not, made once and reused. */
export class Bytes {
  readonly buffer: ArrayBufferLike;
  readonly octets: TextBuffer;
  readonly words: Int32Array;
  readonly data: DataView;

  constructor(buffer: ArrayBufferLike) {
    this.buffer = buffer;
    this.octets = Buffer.from(buffer, 0, buffer.byteLength) as TextBuffer;
    this.words = new Int32Array(buffer, 0, Math.floor(buffer.byteLength / 4));
    this.data = new DataView(buffer, 0, buffer.byteLength);
  }
}

const NATIVE_COPY_BYTES = 512;

export function copyBytes(source: Uint8Array, target: Buffer, offset: number): void {
  // `set` moves shared memory a word at a time, or a byte if misaligned; `fill` is a memcpy.
  if (source.length < NATIVE_COPY_BYTES) target.set(source, offset);
  else target.fill(source, offset, offset + source.length);
}

/** A copy that has an `ArrayBuffer` to itself. */
export function cloneBytes(source: Uint8Array): Uint8Array<ArrayBuffer> {
  if (source.length < NATIVE_COPY_BYTES) return new Uint8Array(source);
  noteBuffer(source.length);
  // Skips zeroing.
  const clone = Buffer.allocUnsafeSlow(source.length);
  copyBytes(source, clone, 0);
  return clone;
}

export function roundUpToEight(size: number): number {
  return Math.ceil(size / 8) * 8;
}
