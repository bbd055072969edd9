import { isSharedArrayBuffer } from 'node:util/types';
import type { Payloads } from '../shared/payloads.js';
import { api } from '../task/api.js';
import { detach, successorsOf } from '../task/memory.js';
import type { Encoded } from '../values/codec.js';

export function sharesMemory({ attachments }: Encoded): boolean {
  for (const object of attachments) {
    if (object instanceof SharedArrayBuffer || isSharedArrayBuffer(Reflect.get(object, 'buffer') ?? object))
      return true;
  }
  return false;
}

/** Writes a call's arguments, moving what `transfer` has listed. Says whether they include shared memory. */
export function writeValues(payloads: Payloads, record: number, args: readonly unknown[]): boolean {
  const transfers = api.takeTransfers(args);
  if (transfers === undefined && payloads.writeViews(record, args)) return true;
  const encoded = payloads.codec.encodeArguments(args, transfers?.moved);
  const shared = encoded.attachments.length > 0 && sharesMemory(encoded);
  payloads.writeLent(record, encoded, transfers && successorsOf(transfers.moved));
  if (transfers !== undefined) detach(transfers.copied);
  return shared;
}
