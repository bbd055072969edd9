/**
 * Every spawn goes into this worker's FIFO, from which thieves take the older half. The worker also keeps its
 * spawns on a private stack and runs them from there, siblings in order but children before uncles, so that
 * a tree of spawns needs memory for its depth and not for its width.
 */

import { nameTask, recordLimitError } from '../errors.js';
import { defer } from '../shared/deferred.js';
import { Field, Lane, QUEUE_SHAPE } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { KIND_MASK, Kind, Queue, Status, statusOf } from '../shared/records.js';
import { Slots } from '../shared/slots.js';
import { spawnInForkError } from '../task/async.js';
import type { TaskFunction } from '../task/frames.js';
import { gate, injector, owner, payloads, records, sleep, tag, threads } from './context.js';
import { idOf, tasks } from './registry.js';
import type { LocalReceiver, Task } from './task.js';
import { requestTurn, turns } from './turns.js';

export const pending = new Slots<Spawn>();

export class Spawn implements LocalReceiver {
  readonly parent: Task;
  record: number;
  readonly #slot: number;
  readonly #resolve: (value: unknown) => void;
  readonly #reject: (reason: unknown) => void;

  /** `write` fills in the arguments. If it throws, nothing is left behind. */
  constructor(
    parent: Task,
    kind: number,
    id: number,
    write: (record: number) => void,
    resolve: (value: unknown) => void,
    reject: (reason: unknown) => void,
  ) {
    const record = records.create(kind, id, parent.record, 0);
    if (record === NONE) throw recordLimitError(tasks[id]!.name);
    try {
      write(record);
    } catch (error) {
      payloads.dispose(record);
      throw nameTask(error, tasks[id]!.name, 'arguments');
    }
    this.parent = parent;
    this.record = record;
    this.#resolve = resolve;
    this.#reject = reject;
    this.#slot = pending.add(this);
    records.set(record, Field.SLOT, this.#slot);
    parent.hold();
    parent.spawns++;
  }

  settle(failed: boolean, value: unknown): void {
    const { parent } = this;
    payloads.dispose(this.record);
    this.record = NONE;
    pending.delete(this.#slot);
    turns.microtasks = true;
    parent.spawns--;
    if (failed) {
      parent.noteSpawnFailure(value);
      this.#reject(value);
    } else {
      this.#resolve(value);
    }
    parent.release();
  }

  /** Takes the outcome if another worker has finished it. */
  collect(): void {
    if (this.record === NONE || statusOf(records.state(this.record)) !== Status.DONE) return;
    const { failed, value } = payloads.takeOutcome(this.record);
    this.settle(failed, value);
  }
}

/** This worker's own spawn with that record, if it has one. */
export function spawnOf(record: number): Spawn | undefined {
  if (records.get(record, Field.OWNER) !== tag) return undefined;
  const spawn = pending.get(records.get(record, Field.SLOT));
  return spawn?.record === record ? spawn : undefined;
}

const unstarted: Spawn[] = [];
/** Spawns above this height are in the order made; below it, in the order in which to run them. */
const sorted = { height: 0 };

export function spawn(parent: Task, fn: TaskFunction, args: unknown[]): Promise<unknown> {
  if ((parent.kind & KIND_MASK) === Kind.FORK) throw spawnInForkError(fn);
  parent.throwIfCancelled();
  const { promise, resolve, reject } = defer();
  const write = (record: number) => payloads.writeArguments(record, args);
  const child = new Spawn(parent, Kind.SPAWN, idOf.get(fn)!, write, resolve, reject);
  records.enqueue(child.record, Queue.SPAWNS);
  unstarted.push(child);
  requestTurn();
  offer(child.record);
  return promise;
}

function offer(record: number): void {
  gate.enter();
  try {
    if (!owner.pushSpawn(record)) makeRoomFor(record);
  } finally {
    gate.leave();
  }
  if (threads > 1) sleep.wakeAny(false);
}

/** Drops the entries of spawns that have started. If many are left, the older ones go to the injector. */
function makeRoomFor(record: number): void {
  const waiting: number[] = [];
  for (let id = owner.takeSpawn(); id !== NONE; id = owner.takeSpawn()) {
    if (statusOf(records.state(id)) === Status.QUEUED) waiting.push(id);
  }
  waiting.push(record);
  // If the injector is full too, a spawn is still on its owner's stack.
  for (const id of waiting.splice(0, waiting.length - QUEUE_SHAPE.fifoCapacity / 2))
    injector.push(Lane.OVERFLOW, id);
  for (const id of waiting) owner.pushSpawn(id);
}

export function hasUnstarted(): boolean {
  return unstarted.length > 0;
}

export function unstartedCount(): number {
  return unstarted.length;
}

/** Claims the next of this worker's own spawns that no thief has taken. */
export function claimOwnSpawn(): number {
  for (let low = sorted.height, high = unstarted.length - 1; low < high; low++, high--) {
    const lower = unstarted[low]!;
    unstarted[low] = unstarted[high]!;
    unstarted[high] = lower;
  }
  let claimed = NONE;
  while (claimed === NONE && unstarted.length > 0) {
    const { record } = unstarted.pop()!;
    if (record !== NONE && records.claim(record, Queue.SPAWNS)) claimed = record;
  }
  sorted.height = unstarted.length;
  return claimed;
}
