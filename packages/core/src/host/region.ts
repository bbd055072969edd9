import { Courier } from '../shared/courier.js';
import { Inbox, post } from '../shared/inbox.js';
import { AUDIT_EPOCH, HOST, HOST_TAG, QUEUE_SHAPE, threadBlock } from '../shared/layout.js';
import { Payloads } from '../shared/payloads.js';
import { type Backend, type HostQueues, NONE } from '../shared/queues.js';
import { addressOf, Records } from '../shared/records.js';
import { Sleep } from '../shared/sleep/sleep.js';

/** The host's view of the memory that it shares with its workers. */
export class Region {
  readonly buffer: SharedArrayBuffer;
  readonly words: Int32Array;
  readonly records: Records;
  readonly courier: Courier;
  readonly payloads: Payloads;
  readonly inbox: Inbox;
  readonly threads: number;
  readonly sleep: Sleep;
  readonly queues: HostQueues;

  constructor(buffer: SharedArrayBuffer, backend: Backend, threads: number) {
    this.buffer = buffer;
    this.words = new Int32Array(buffer);
    this.records = new Records(this.words, HOST_TAG);
    this.courier = new Courier(this.words, HOST_TAG);
    this.payloads = new Payloads(this.records, this.courier);
    this.inbox = new Inbox(this.words, HOST);
    this.threads = threads;
    this.sleep = new Sleep(this.words, threads);
    this.queues = backend.create({ ...QUEUE_SHAPE, workers: threads });
  }

  /** Sends a worker a note about one of the host's records. False if there is no room for it. */
  notify(worker: number, kind: number, subject: number, amount = 0): boolean {
    const note = this.records.create(kind, 0, subject, amount);
    if (note === NONE) return false;
    post(this.words, worker, addressOf(note));
    this.sleep.wake(worker);
    return true;
  }

  /** Makes every worker review its work. Returns what its AUDITED word will be once it has. */
  audit(): number {
    const epoch = (Atomics.add(this.words, AUDIT_EPOCH, 1) + 1) | 0;
    this.sleep.alertAll();
    return epoch;
  }

  read(worker: number, word: number): number {
    return Atomics.load(this.words, threadBlock(worker) + word);
  }

  /** The total of one word of every worker's block. */
  sum(word: number): number {
    let total = 0;
    for (let worker = 0; worker < this.threads; worker++) total += this.read(worker, word);
    return total;
  }
}
