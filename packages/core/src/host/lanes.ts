import { Fifo } from '../shared/fifo.js';
import { HOMED_RECORDS } from '../shared/layout.js';
import { INDEX_MASK, Queue, Status, statusOf } from '../shared/records.js';
import type { Region } from './region.js';

/** The host's end of the injector's lanes of calls. */
export class Lanes {
  readonly #region: Region;
  /** By lane, the calls for which the injector had no room. */
  readonly #backlogs = [new Fifo<number>(), new Fifo<number>(), new Fifo<number>()];
  /**
   * By index, the records that a stale id in a lane may name. Generations wrap, so such an id can claim a later call
   * there, with no push to release that call's fields. A mark stays, since a worker that has taken the id may stall
   * for any time. Only the pages that are written take memory.
   */
  readonly #stale = new Uint8Array(HOMED_RECORDS);

  constructor(region: Region) {
    this.#region = region;
  }

  enqueue(record: number, lane: number): void {
    const { records } = this.#region;
    const index = record & INDEX_MASK;
    // A record with no home may have been a piece of a map, whose ids go stale without the host's knowledge.
    if (index < HOMED_RECORDS && this.#stale[index] === 0) records.enqueueUnreleased(record, Queue.CALLS);
    else records.enqueue(record, Queue.CALLS);
    this.#offer(record, lane);
  }

  offerAgain(record: number, lane: number): void {
    this.#stale[record & INDEX_MASK] = 1;
    this.#offer(record, lane);
  }

  /** Claims a call unless a worker has. Its id stays where it is. */
  withdraw(record: number): boolean {
    if (!this.#region.records.withdraw(record)) return false;
    this.#stale[record & INDEX_MASK] = 1;
    return true;
  }

  flushBacklog(): void {
    const { queues, records, sleep } = this.#region;
    for (let lane = 0; lane < this.#backlogs.length; lane++) {
      const backlog = this.#backlogs[lane]!;
      if (backlog.size === 0) continue;
      for (let record = backlog.shift(); record !== undefined; record = backlog.shift()) {
        if (statusOf(records.state(record)) !== Status.QUEUED || queues.injector.push(lane, record)) continue;
        backlog.unshift(record);
        break;
      }
      sleep.wakeAny(true);
    }
  }

  #offer(record: number, lane: number): void {
    const { queues, sleep } = this.#region;
    const backlog = this.#backlogs[lane]!;
    if (backlog.size > 0 || !queues.injector.push(lane, record)) backlog.push(record);
    sleep.wakeAny(true);
  }
}
