// What a job holds. BullMQ stores JSON, so values are in core's encoding, as base64.
//
// The outcome goes in the job's data and not in its return value, because BullMQ also appends return values to
// the queue's event stream, which every client reads and which keeps thousands of them.
import { Buffer } from 'node:buffer';
import type { Priority } from '@skua/core';
import {
  copyThrown,
  type Encoded,
  encode,
  encodeThrown,
  fromBytes,
  refuseAttachments,
  toBytes,
} from '@skua/core/values';

/** Changes whenever this layout or the encoding of values does. */
export const FORMAT = 2;

export interface Request {
  readonly args: string;
  /** Present for one batch of a `map`, whose `args` follow each item. */
  readonly items?: string;
  readonly timeout?: number;
  readonly priority?: Priority;
}

export interface JobData {
  readonly skua: number;
  /** Dropped once there is a result. */
  readonly request?: Request;
  readonly result?: string;
  /** What the task threw, and the value of the job's `attemptsStarted` when it did. */
  readonly failure?: { readonly thrown: string; readonly attempt: number };
}

export function pack(encoded: Encoded): string {
  return Buffer.from(toBytes(refuseAttachments(encoded, 'sent to another machine')).buffer).toString(
    'base64',
  );
}

export function unpack(text: string): unknown {
  return fromBytes(Buffer.from(text, 'base64'));
}

/** Never fails: an error loses the fields that cannot leave this machine. */
export function packThrown(thrown: unknown): string {
  const own = copyThrown(thrown);
  if (own instanceof Error) {
    for (const key of Object.getOwnPropertyNames(own)) {
      if (encode(Reflect.get(own, key)).attachments.length > 0) Reflect.deleteProperty(own, key);
    }
  }
  try {
    return pack(encodeThrown(own));
  } catch (refusal) {
    return pack(encodeThrown(refusal));
  }
}
