/**
 * What a backend provides: queues of task ids, and nothing else.
 *
 * An id is an integer from 1 to 2³¹ − 1. A queue hands out each pushed id exactly once, and whatever the
 * pusher wrote to shared memory before the push is visible to the thread that receives it. No operation
 * waits for work. One that loses a race retries, so `NONE` always means that the queue was empty.
 */

/** What an empty queue gives in place of an id. */
export const NONE = 0;

/** The dimensions of one pool's queues. Capacities are powers of two, and a full queue refuses a push. */
export interface QueueShape {
  readonly workers: number;
  /** How many FIFO lanes the injector has, at most 8. */
  readonly lanes: number;
  readonly laneCapacity: number;
  readonly dequeCapacity: number;
  readonly fifoCapacity: number;
}

/** The pool's global queue. Any thread may use it. `lanes` is a bit mask: bit `n` selects lane `n`. */
export interface Injector {
  push(lane: number, id: number): boolean;
  /** The oldest id of the lowest selected lane that has one. */
  take(lanes: number): number;
  /** False whenever a finished push to a selected lane has not been taken. */
  isEmpty(lanes: number): boolean;
}

/** A worker's end of its own two queues: a deque of forks and a FIFO of spawns. */
export interface Owner {
  pushFork(id: number): boolean;
  /** The newest fork. */
  popFork(): number;
  pushSpawn(id: number): boolean;
  /** The oldest spawn. */
  takeSpawn(): number;
}

/** A worker's access to the queues of the others. */
export interface Thief {
  /** The victim's oldest fork. */
  stealFork(victim: number): number;
  /**
   * Takes about the older half of the victim's spawns, returns the oldest and moves the others to the
   * thief's own FIFO, which must be empty.
   */
  stealSpawns(victim: number): number;
  /** True whenever a finished push to the victim's deque has not been taken. */
  hasForks(victim: number): boolean;
  /** False whenever a finished push to the victim's deque or FIFO has not been taken. */
  isEmpty(victim: number): boolean;
}

/** The queues as one worker sees them. */
export interface WorkerQueues {
  readonly injector: Injector;
  readonly owner: Owner;
  readonly thief: Thief;
}

/** The queues as the thread that made the pool sees them. */
export interface HostQueues<Shared = unknown> {
  /** Reaches each worker's `attach` as a structured clone. */
  readonly shared: Shared;
  readonly injector: Injector;
  /**
   * Called once a worker has died, perhaps inside an operation, while the others keep running. Makes the
   * queues usable again, by a replacement too, or returns false if they are beyond repair. The ids that the
   * interrupted operation was moving may be lost; the others stay queued.
   */
  recover(worker: number): boolean;
  /** Called once every worker has stopped. */
  dispose(): void;
}

/** What a backend's worker module exports as `attach`. */
export type Attach<Shared = unknown> = (shared: Shared, worker: number) => WorkerQueues;

export interface Backend<Shared = unknown> {
  readonly name: string;
  /** The URL of a module that exports `attach`. Every worker imports it. */
  readonly workerUrl: string;
  create(shape: QueueShape): HostQueues<Shared>;
}
