/**
 * The layout of a pool's region: one SharedArrayBuffer, addressed in 32-bit words.
 *
 *     pool words | a block per thread | records | heap | shapes
 *
 * Zeroed memory is a valid empty pool, and a page takes no resident memory until it is touched.
 */

/** Two cache lines, since processors fetch them in pairs. Words that different threads write stay this far apart. */
enum Words {
  LINE = 32,
}

export const MAX_WORKERS = 256;
/** The thread number of the pool's creator. Workers are numbered from 0. */
export const HOST = MAX_WORKERS;

/** Bumped after any record is marked cancelled. */
export const CANCEL_EPOCH = Words.LINE;
/** Bumped to make every worker review the work it holds. */
export const AUDIT_EPOCH = Words.LINE + 1;
export const PARKED_COUNT = 2 * Words.LINE;
export const JOINER_COUNT = 2 * Words.LINE + 1;
export const SEARCHER = 3 * Words.LINE;
/** How much of each zone has been handed out. */
export const RECORDS_USED = 4 * Words.LINE;
export const HEAP_USED = 4 * Words.LINE + 1;
/** Two words. See commons.ts. */
export const COMMONS = 4 * Words.LINE + 2;
/** A word per worker, set while some of its output has not reached the host. */
export const LOGGING = 5 * Words.LINE;

/** Offsets in a thread's block. */
export enum Thread {
  /** The fork serial at which the worker leaves the fast path. It raises the word; others only clear it. */
  BEAT = 0,
  /** The newest record sent to this thread. Anyone pushes; the thread takes. */
  INBOX = Words.LINE,
  /** See sleep/README.md. */
  SLEEP = 2 * Words.LINE,
  JOIN_SLEEP = 2 * Words.LINE + 1,
  /** KiB of released buffers that sit unread in the thread's ports. Senders add; the thread clears. */
  GARBAGE = 2 * Words.LINE + 2,
  /** See gate.ts. */
  GATE = 3 * Words.LINE,
  // The thread alone writes the rest of this line.
  /** While it waits in a join: the thief's number plus one, and the call that it works for. */
  WAITING_ON = 3 * Words.LINE + 1,
  WAITING_ROOT = 3 * Words.LINE + 2,
  AUDITED = 3 * Words.LINE + 3,
  /** Calls that hold a slot, and started calls that gave theirs up. */
  RUNNING = 3 * Words.LINE + 4,
  PAUSED = 3 * Words.LINE + 5,
  /** Tasks that were given up on, and whose code may yet resume. */
  ABANDONED = 3 * Words.LINE + 6,
  /** Doubles, indexed by `Counter`. */
  COUNTERS = 3 * Words.LINE + 8,
  /** List heads, one per size class. See free-lists.ts. */
  FREE = 4 * Words.LINE,
  RETURNED = 5 * Words.LINE,
}

/** WAITED is milliseconds spent spinning or blocked in a join, which the event loop counts as active. */
export enum Counter {
  TASKS = 0,
  STEALS = 1,
  PARKS = 2,
  WAITED = 3,
}

export function countersOf(region: ArrayBufferLike, worker: number): Float64Array {
  return new Float64Array(region, (threadBlock(worker) + Thread.COUNTERS) * 4, Counter.WAITED + 1);
}

const THREADS_START = LOGGING + MAX_WORKERS;
const THREAD_WORDS = 6 * Words.LINE;

export function threadBlock(thread: number): number {
  return THREADS_START + thread * THREAD_WORDS;
}

/** Offsets in a record. Its owner fills it in, and whoever holds the claim on it may write the payload. */
export enum Field {
  STATE = 0,
  /** The next record in an inbox, or the next block in a free list. */
  LINK = 1,
  KIND = 2,
  /** The task's position in the module's sorted exports. */
  TASK = 3,
  /** The tag of the thread that made the record. */
  OWNER = 4,
  /** The call that the work belongs to, and the nearest enclosing record. */
  ROOT = 5,
  PARENT = 6,
  /** The owner's private key for what waits on the record. */
  SLOT = 7,
  /** A `Cancel` level. Anyone may raise it while the record is live. */
  CANCEL = 8,
  /** A record with arguments that many records have in common. */
  CONSTANT = 9,
  FORMAT = 10,
  LENGTH = 11,
  /** The record's heap block, or 0. It stays until the record is freed, so that the result can reuse it. */
  BLOCK = 12,
  /** The block's home and size class. */
  BLOCK_ORIGIN = 13,
  INLINE = 14,
}

export const RECORD_WORDS = Words.LINE;
export const INLINE_BYTES = (RECORD_WORDS - Field.INLINE) * 4;
export const INDEX_BITS = 22;
/** glibc puts a large allocation 16 bytes into a page. Allowing for that keeps a small call on one cache line. */
export const RECORDS_START = THREADS_START + (HOST + 1) * THREAD_WORDS + Words.LINE - 4;
/** Index 0 is unused, so that no id is `NONE`. */
export const MAX_RECORDS = 2 ** INDEX_BITS - 1;
/** Records beyond this many have no home, so that no thread can come to keep them all. */
export const HOMED_RECORDS = 2 ** 20;

export const HEAP_START = RECORDS_START + (MAX_RECORDS + 1) * RECORD_WORDS;
export const REGION_BYTES = 2 ** 30;
/** See values/shape-table.ts. */
export const SHAPES_START = REGION_BYTES / 4 - 2 ** 19;
export const HEAP_WORDS = SHAPES_START - HEAP_START;

/** The injector's lanes: one per priority, and one for forks and spawns that left a worker's own queues. */
export enum Lane {
  HIGH = 0,
  NORMAL = 1,
  LOW = 2,
  OVERFLOW = 3,
}
export const CALL_LANES = (1 << Lane.HIGH) | (1 << Lane.NORMAL) | (1 << Lane.LOW);
export const OVERFLOW_LANE = 1 << Lane.OVERFLOW;

export const QUEUE_SHAPE = {
  lanes: 4,
  laneCapacity: 2 ** 20,
  dequeCapacity: 2 ** 16,
  fifoCapacity: 256,
} as const;

const THREAD_BITS = 9;
const INCARNATIONS = 2 ** 11;

/** A tag tells a worker from those that had its number before it. It fits in 20 bits and is never 0. */
export function makeTag(thread: number, incarnation: number): number {
  return (((incarnation % (INCARNATIONS - 1)) + 1) << THREAD_BITS) | thread;
}

export function threadOf(tag: number): number {
  return tag & ((1 << THREAD_BITS) - 1);
}

export const HOST_TAG = makeTag(HOST, 0);
