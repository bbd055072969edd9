import type { HostQueues, QueueShape } from '@skua/core/backend';
import { LOCK_WORD, layOut } from './lists.js';
import { HOST, Lock } from './lock.js';
import { lockedInjector, type Shared } from './worker.js';

export interface QueueOptions {
  /** Where every position starts. Tests put it just below a 32-bit wrap. */
  readonly origin?: number;
}

export function createQueues(shape: QueueShape, { origin = 0 }: QueueOptions = {}): HostQueues<Shared> {
  const shared = { words: new Int32Array(new SharedArrayBuffer(layOut(shape).bytes)), shape };
  if (origin !== 0) startAt(shared, origin);
  return hostQueues(shared);
}

/** Moves every position of unused queues to `origin`. */
export function startAt({ words, shape }: Shared, origin: number): void {
  const { lanes, deques, fifos } = layOut(shape);
  for (const list of lanes.concat(deques, fifos)) words[list.head] = words[list.tail] = origin;
}

/** The host's view of queues that already exist. */
export function hostQueues(shared: Shared): HostQueues<Shared> {
  const lock = new Lock(shared.words, LOCK_WORD, HOST);
  return {
    shared,
    injector: lockedInjector(lock, layOut(shared.shape).lanes),
    recover(worker) {
      lock.recover(worker);
      return true;
    },
    // The memory goes with its last reference.
    dispose() {},
  };
}
