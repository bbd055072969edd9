import type { Encoded } from '../values/codec.js';
import type { Payloads } from './payloads.js';
import { NONE } from './queues.js';
import { Kind, Queue, type Records } from './records.js';

const stamps = { last: 0 };

/**
 * A record with arguments that many others refer to, or `NONE` if there is no room. Its SLOT holds a stamp,
 * by which a worker tells it from an earlier one with the same id.
 */
export function createConstant(
  records: Records,
  payloads: Payloads,
  parent: number,
  encoded: Encoded,
): number {
  stamps.last = (stamps.last + 1) | 0;
  const record = records.create(Kind.CONSTANT, 0, parent, stamps.last);
  if (record === NONE) return NONE;
  try {
    payloads.writeLent(record, encoded);
  } catch (error) {
    payloads.dispose(record);
    throw error;
  }
  records.enqueue(record, Queue.NOWHERE);
  return record;
}
