import { createConstant } from '../shared/constant-record.js';
import { Field } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Status, statusOf } from '../shared/records.js';
import { Constant } from '../task/constant.js';
import { encodeArguments } from '../values/codec.js';
import { deepFreeze } from '../values/deep.js';
import { payloads, records } from './context.js';
import { idOf, tasks } from './registry.js';

/** By record. An id comes round again, so each entry also has the stamp from the record's SLOT. */
const known = new Map<number, { constant: Constant; stamp: number }>();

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
  const ids = constant.functions.map((fn) => idOf.get(fn));
  const record = createConstant(records, payloads, parent, encodeArguments([ids, constant.args]));
  return record === NONE ? NONE : remember(constant, record).record;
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
