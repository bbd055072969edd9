// A parcel is one value, in core's encoding, as a record on a heap.
import { Bytes, decode, encode, refuseAttachments } from '@skua/core/values';
import { BODY, type Heap } from './heap.js';

const BYTE_LENGTH = 0;
/** Left to the parcel's holder, for making lists of them. */
const NEXT = 1;
const CONTENT = 2;
const CONTENT_OFFSET = CONTENT * 4;

const NOTHING_ATTACHED: readonly object[] = [];

const scratch = new Bytes(new ArrayBuffer(64 * 1024));

function wordsFor(byteLength: number): number {
  return CONTENT + Math.ceil(byteLength / 4);
}

function stageFor(count: number): Bytes {
  return count <= scratch.words.length ? scratch : new Bytes(new ArrayBuffer(count * 4));
}

/** The index of the word that chains the parcel at `address` to another. It starts as 0. */
export function nextOf(address: number): number {
  return address + BODY + NEXT;
}

/**
 * Stores a copy of `value` and returns its address. `destination` completes "cannot be …" in a refusal. The
 * parcel at `replacing` is given up, unless this throws.
 */
export function pack(heap: Heap, value: unknown, destination: string, replacing = 0): number {
  const encoded = refuseAttachments(encode(value), destination);
  const count = wordsFor(encoded.byteLength);
  const stage = stageFor(count);
  stage.words[BYTE_LENGTH] = encoded.byteLength;
  stage.words[NEXT] = 0;
  encoded.writeTo(stage, CONTENT_OFFSET);
  return replacing === 0 ? heap.write(stage.words, count) : heap.rewrite(replacing, stage.words, count);
}

/** A fresh copy of a parcel's value. */
export function unpack(heap: Heap, address: number): unknown {
  const byteLength = heap.word(address, BYTE_LENGTH);
  const count = wordsFor(byteLength);
  const stage = stageFor(count);
  heap.read(address, stage.words, count);
  return decode(stage, CONTENT_OFFSET, byteLength, NOTHING_ATTACHED);
}
