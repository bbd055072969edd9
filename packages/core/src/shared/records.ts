import { FreeLists, RECORD_CLASS, sizeClassOf } from './free-lists.js';
import {
  CANCEL_EPOCH,
  Field,
  INDEX_BITS,
  RECORD_WORDS,
  RECORDS_START,
  RECORDS_USED,
  threadOf,
} from './layout.js';
import { NONE } from './queues.js';

/** The low bits of a record's KIND word. */
export enum Kind {
  CALL = 1,
  FORK = 2,
  SPAWN = 3,
  /** Arguments that other records refer to. */
  CONSTANT = 4,
  // The rest are notes: the receiver frees them, and PARENT is the record that they are about.
  /** To the host: a generator's value, or a run of a map's results. */
  ITEM = 5,
  /** To the host: a call with a timeout has started. */
  STARTED = 6,
  /** To a worker: a call that only it may run. */
  PINNED = 7,
  /** To a worker: one of its spawns has ended elsewhere. */
  SETTLED = 8,
  /** To a worker: a generator may yield SLOT more values. */
  CREDIT = 9,
}
export const KIND_MASK = 15;

/** The other bits of the KIND word. */
export enum Flag {
  ITERATE = 1 << 4,
  MAP = 1 << 5,
  TIMED = 1 << 6,
  PINNED = 1 << 7,
  /** Nobody waits for its items before it ends, so they need not wake the host. */
  QUIET = 1 << 8,
}
export const LANE_SHIFT = 9;
/** Where a piece of a map begins within its call's items; for a generator, its first credit. */
export const OFFSET_SHIFT = 11;

export function laneOf(kind: number): number {
  return (kind >> LANE_SHIFT) & 3;
}

export enum Status {
  FREE = 0,
  QUEUED = 1,
  RUNNING = 2,
  DONE = 3,
}

/** Where a queued record waits. A claim must name it, so a stale id never starts the wrong sort of work. */
export enum Queue {
  CALLS = 0,
  FORKS = 1,
  SPAWNS = 2,
  /** For a constant, which is never claimed. */
  NOWHERE = 3,
  /** Plus the number of the worker. */
  PINNED = 4,
}

export enum Cancel {
  NO = 0,
  REQUESTED = 1,
  /** The grace period is over: workers stop waiting for the asynchronous code. */
  ABANDONED = 2,
}

// An id is generation:9 | index:22. A state is holder:20 | status:2 | generation:9, where the holder is a
// `Queue` while the record is queued, and from then on the tag of the thread that claimed it.
export const INDEX_MASK = (1 << INDEX_BITS) - 1;
const GENERATION_MASK = 511;
const STATUS_SHIFT = 9;
const HOLDER_SHIFT = 11;

// A block's origin is home:9 | size class:5.
const HOME_SHIFT = 5;
const CLASS_MASK = 31;

export function addressOf(id: number): number {
  return RECORDS_START + (id & INDEX_MASK) * RECORD_WORDS;
}

export function statusOf(state: number): number {
  return (state >> STATUS_SHIFT) & 3;
}

export function holderOf(state: number): number {
  return state >> HOLDER_SHIFT;
}

function stateOf(id: number, status: number, holder: number): number {
  return (holder << HOLDER_SHIFT) | (status << STATUS_SHIFT) | (id >> INDEX_BITS);
}

/**
 * One thread's access to the task records.
 *
 *     FREE --enqueue--> QUEUED --claim--> RUNNING --finish--> DONE --free--> FREE
 *
 * An id in a queue is only a hint that work may be waiting. The right to run it comes from `claim`, one
 * compare-and-swap, which is why no task runs twice. It also lets an owner take back any of its forks, the
 * host withdraw a queued call, and recovery queue an id a second time, all without searching a queue.
 */
export class Records {
  readonly words: Int32Array;
  readonly tag: number;
  readonly lists: FreeLists;

  constructor(words: Int32Array, tag: number) {
    this.words = words;
    this.tag = tag;
    this.lists = new FreeLists(words, threadOf(tag));
  }

  /** A record that no other thread knows of yet, or `NONE` if there is no room. */
  create(kind: number, task: number, parent: number, slot: number): number {
    const at = this.lists.allocate(RECORD_CLASS);
    if (at === 0) return NONE;
    const words = this.words;
    const id = this.idAt(at);
    words[at + Field.KIND] = kind;
    words[at + Field.TASK] = task;
    words[at + Field.OWNER] = this.tag;
    words[at + Field.ROOT] = parent === NONE ? id : words[addressOf(parent) + Field.ROOT]!;
    words[at + Field.PARENT] = parent;
    words[at + Field.SLOT] = slot;
    words[at + Field.CANCEL] = Cancel.NO;
    words[at + Field.CONSTANT] = NONE;
    return id;
  }

  idAt(at: number): number {
    const index = ((at - RECORDS_START) / RECORD_WORDS) | 0;
    return ((this.words[at + Field.STATE]! & GENERATION_MASK) << INDEX_BITS) | index;
  }

  get(id: number, field: number): number {
    return this.words[addressOf(id) + field]!;
  }

  set(id: number, field: number, value: number): void {
    this.words[addressOf(id) + field] = value;
  }

  /** The record's state, which reads as FREE once the id is stale. */
  state(id: number): number {
    const state = Atomics.load(this.words, addressOf(id) + Field.STATE);
    return (state & GENERATION_MASK) === id >> INDEX_BITS ? state : 0;
  }

  /** Releases the fields and the payload to whoever claims the record. */
  enqueue(id: number, queue: number): void {
    Atomics.store(this.words, addressOf(id) + Field.STATE, stateOf(id, Status.QUEUED, queue));
  }

  /** For a record that no stale id can claim, so that the queue which carries its id releases it. */
  enqueueUnreleased(id: number, queue: number): void {
    this.words[addressOf(id) + Field.STATE] = stateOf(id, Status.QUEUED, queue);
  }

  claim(id: number, queue: number): boolean {
    const queued = stateOf(id, Status.QUEUED, queue);
    const running = stateOf(id, Status.RUNNING, this.tag);
    return Atomics.compareExchange(this.words, addressOf(id) + Field.STATE, queued, running) === queued;
  }

  /** Claims the record from whichever queue it waits in. */
  withdraw(id: number): boolean {
    const state = this.state(id);
    return statusOf(state) === Status.QUEUED && this.claim(id, holderOf(state));
  }

  /** Releases the result to the owner, which may free the record from here on. */
  finish(id: number): void {
    Atomics.store(this.words, addressOf(id) + Field.STATE, stateOf(id, Status.DONE, this.tag));
  }

  /** For a record that is about to be posted to its owner, which releases the result. */
  finishUnreleased(id: number): void {
    this.words[addressOf(id) + Field.STATE] = stateOf(id, Status.DONE, this.tag);
  }

  /** A plain store will do: FREE hands nothing over, and a claim fails on the state before it too. */
  free(id: number): void {
    const at = addressOf(id);
    this.words[at + Field.STATE] = ((id >> INDEX_BITS) + 1) & GENERATION_MASK;
    this.lists.free(at, RECORD_CLASS, threadOf(this.words[at + Field.OWNER]!));
  }

  /** The address of a heap block of the record's own with room for `bytes`, or 0 if the heap is full. */
  reserveBlock(id: number, bytes: number): number {
    const { words } = this;
    const at = addressOf(id);
    const sizeClass = sizeClassOf(bytes);
    const block = words[at + Field.BLOCK]!;
    if (block !== 0 && (words[at + Field.BLOCK_ORIGIN]! & CLASS_MASK) >= sizeClass) return block;
    this.releaseBlock(id);
    words[at + Field.BLOCK_ORIGIN] = (threadOf(this.tag) << HOME_SHIFT) | sizeClass;
    return (words[at + Field.BLOCK] = this.lists.allocate(sizeClass));
  }

  releaseBlock(id: number): void {
    const { words } = this;
    const at = addressOf(id);
    const block = words[at + Field.BLOCK]!;
    if (block === 0) return;
    const origin = words[at + Field.BLOCK_ORIGIN]!;
    // Cleared first: a death in between then leaks the block, instead of freeing it twice.
    words[at + Field.BLOCK] = 0;
    try {
      this.lists.free(block, origin & CLASS_MASK, origin >> HOME_SHIFT);
    } catch (overflow) {
      words[at + Field.BLOCK] = block;
      throw overflow;
    }
  }

  /** Marks the record, and so everything beneath it. */
  cancel(id: number, level: number): void {
    Atomics.or(this.words, addressOf(id) + Field.CANCEL, level);
    Atomics.add(this.words, CANCEL_EPOCH, 1);
  }

  /** For a record that this thread has claimed. Its ancestors outlive it, so the chain holds still. */
  isCancelled(id: number): boolean {
    for (let next = id; next !== NONE; next = this.get(next, Field.PARENT)) {
      if (Atomics.load(this.words, addressOf(next) + Field.CANCEL) !== Cancel.NO) return true;
    }
    return false;
  }

  /** Visits every record that is not free. Those that other threads still use may change meanwhile. */
  scan(visit: (id: number, state: number) => void): void {
    const used = Atomics.load(this.words, RECORDS_USED);
    for (let index = 1; index <= used; index++) {
      const state = Atomics.load(this.words, addressOf(index) + Field.STATE);
      if (statusOf(state) !== Status.FREE) visit(((state & GENERATION_MASK) << INDEX_BITS) | index, state);
    }
  }
}
