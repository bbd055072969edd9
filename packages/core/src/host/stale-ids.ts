import { HOMED_RECORDS } from '../shared/layout.js';
import { INDEX_MASK } from '../shared/records.js';

/**
 * The records that a stale id in a lane of calls may name. Generations wrap, so such an id can claim a later call in
 * its record, with no push to release that call's fields. Every other record can be queued without an atomic.
 */
export class StaleIds {
  /** By index. Only the pages that are written take memory. */
  readonly #marks = new Uint8Array(HOMED_RECORDS);

  /** For good, since a worker that has taken the id may stall for any time before its claim. */
  add(id: number): void {
    this.#marks[id & INDEX_MASK] = 1;
  }

  /** A record with no home may have been a piece of a map, whose ids go stale without the host's knowledge. */
  mayName(id: number): boolean {
    const index = id & INDEX_MASK;
    return index >= HOMED_RECORDS || this.#marks[index] !== 0;
  }
}
