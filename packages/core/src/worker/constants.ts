import { Field } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Kind, Queue, Status, statusOf } from '../shared/records.js';
import { Constant } from '../task/constant.js';
import type { TaskFunction } from '../task/frames.js';
import { deepFreeze, encodeArguments } from '../values/codec.js';
import { payloads, records } from './context.js';
import { idOf, tasks } from './registry.js';

/** By record. An id comes round again, so each entry also has the stamp from the record's SLOT. */
const known = new Map<number, { constant: Constant; stamp: number }>();
const stamps = { last: 0 };

function isCurrent(record: number, stamp: number): boolean {
  return statusOf(records.state(record)) !== Status.FREE && records.get(record, Field.SLOT) === stamp;
}

export function forgetOldConstants(): void {
  for (const [record, { stamp }] of known) {
    if (!isCurrent(record, stamp)) known.delete(record);
  }
}

export function knownConstant(record: number): Constant | undefined {
  const entry = known.get(record);
  return entry?.stamp === records.get(record, Field.SLOT) ? entry.constant : undefined;
}

export function readConstant(record: number): Constant {
  const cached = knownConstant(record);
  if (cached !== undefined) return cached;
  forgetOldConstants();
  const [ids, args] = payloads.read(record) as [number[], unknown[]];
  payloads.borrowed = undefined;
  const functions = ids.map((id) => tasks[id]!.fn);
  return remember(new Constant(functions, deepFreeze(args)), record);
}

/** The constant's record, which is made on first use. `NONE` if there is no room. */
export function shareConstant(constant: Constant, parent: number): number {
  if (constant.record !== NONE) return constant.record;
  stamps.last = (stamps.last + 1) | 0;
  const record = records.create(Kind.CONSTANT, 0, parent, stamps.last);
  if (record === NONE) return NONE;
  try {
    const ids = constant.functions.map((fn: TaskFunction) => idOf.get(fn));
    payloads.writeLent(record, encodeArguments([ids, constant.args]));
  } catch (error) {
    payloads.dispose(record);
    throw error;
  }
  records.enqueue(record, Queue.NOWHERE);
  return remember(constant, record).record;
}

export function releaseConstant(constant: Constant): void {
  known.delete(constant.record);
  payloads.dispose(constant.record);
}

function remember(constant: Constant, record: number): Constant {
  constant.record = record;
  known.set(record, { constant, stamp: records.get(record, Field.SLOT) });
  return constant;
}
