import { api } from '../task/api.js';
import { detach, successorsOf } from '../task/memory.js';
import { type Encoded, encodeArguments } from '../values/codec.js';
import { toBytes } from '../values/standalone.js';

/** A run of a batch's items, encoded as a list. */
export interface Items extends Encoded {
  /** What the objects that `transfer` listed have become. */
  readonly moved?: ReadonlyMap<object, object> | undefined;
}

/** The same items, in a form that can wait while other values are encoded. */
export function lasting(items: Items): Items {
  const bytes = toBytes(items);
  const { byteLength, attachments, moved } = items;
  return { byteLength, attachments, moved, writeTo: (target, offset) => target.octets.set(bytes, offset) };
}

/** If `transfer` has marked the item, takes what it lists. Such an item travels alone, so it is never split off. */
export function takeMarked(item: unknown): Items | undefined {
  const transfers = typeof item === 'object' ? api.takeTransfers([item]) : undefined;
  if (transfers === undefined) return undefined;
  const items = lasting(encodeArguments([item], transfers.moved));
  const moved = successorsOf(transfers.moved);
  detach(transfers.copied);
  return { ...items, moved };
}
