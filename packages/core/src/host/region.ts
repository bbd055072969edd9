import { skuaError } from '../errors.js';
import { Courier } from '../shared/courier.js';
import { Inbox, post } from '../shared/inbox.js';
import { AUDIT_EPOCH, HOST, HOST_TAG, QUEUE_SHAPE, REGION_BYTES, threadBlock } from '../shared/layout.js';
import { Payloads } from '../shared/payloads.js';
import { type Backend, type HostQueues, NONE } from '../shared/queues.js';
import { addressOf, Records } from '../shared/records.js';
import { Sleep } from '../shared/sleep/sleep.js';

function reserveRegion(): SharedArrayBuffer {
  try {
    return new SharedArrayBuffer(REGION_BYTES);
  } catch (cause) {
    const message =
      'A pool needs 1 GiB of address space, and the system refused it. Close other pools, or raise ulimit -v.';
    throw skuaError('ERR_SKUA_LIMIT', message, { cause });
  }
}

/** The host's view of the memory that it shares with its workers. */
export class Region {
  readonly buffer = reserveRegion();
  readonly words = new Int32Array(this.buffer);
  readonly records = new Records(this.words, HOST_TAG);
  readonly courier = new Courier(this.words, HOST_TAG);
  readonly payloads = new Payloads(this.records, this.courier);
  readonly inbox = new Inbox(this.words, HOST);
  readonly threads: number;
  readonly sleep: Sleep;
  readonly queues: HostQueues;

  constructor(backend: Backend, threads: number) {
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
