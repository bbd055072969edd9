import { NONE } from '../shared/queues.js';
import { payloads } from './context.js';

/**
 * A fork's record while no frame refers to it. The stack can overflow at any call, but not at a store to here,
 * and a disposal that was cut short can be started again.
 */
export const inHand = { record: NONE };

export function emptyHand(): void {
  if (inHand.record === NONE) return;
  payloads.dispose(inHand.record);
  inHand.record = NONE;
}
