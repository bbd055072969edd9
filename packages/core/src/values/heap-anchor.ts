/**
 * V8 frees dead buffers some 32 MiB at a time, and glibc returns the free top of its heap to the system at once.
 * So in a stream of binary values each new buffer faults its pages in again, which takes longer than the copy.
 * While such a stream lasts, a thread keeps one block alive above that much memory, and the pages below stay.
 */
import { Buffer } from 'node:buffer';
import { setTimeout } from 'node:timers';

/** A thread that copies this much in one period has a stream. The anchor lies this far up. */
const STREAM_BYTES = 40 * 2 ** 20;
const PERIOD_MS = 1000;
/** Smaller buffers cost more to make than to fault in, and larger ones never come from the heap. */
const LEAST_BYTES = 32 * 2 ** 10;
const MOST_BYTES = 32 * 2 ** 20;

const stream = { bytes: 0, anchor: undefined as Buffer | undefined };

/** Counts a buffer that this thread is making for a copy. */
export function noteBuffer(bytes: number): void {
  if (bytes < LEAST_BYTES || bytes >= MOST_BYTES) return;
  if (stream.bytes === 0 && stream.anchor === undefined) setTimeout(endPeriod, PERIOD_MS).unref();
  stream.bytes += bytes;
  if (stream.bytes < STREAM_BYTES || stream.anchor !== undefined) return;
  // The blocks are never written, so they take no memory. Those before the last only push it up.
  const count = Math.ceil(STREAM_BYTES / bytes);
  stream.anchor = Array.from({ length: count }, () => Buffer.allocUnsafeSlow(bytes)).at(-1);
}

function endPeriod(): void {
  if (stream.bytes < STREAM_BYTES) stream.anchor = undefined;
  else setTimeout(endPeriod, PERIOD_MS).unref();
  stream.bytes = 0;
}
