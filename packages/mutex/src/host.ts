import type { HostQueues, QueueShape } from '@skua/core/backend';
import { LOCK_WORD, layOut } from './lists.js';
import { HOST, Lock } from './lock.js';
import { lockedInjector, type Shared } from './worker.js';

export interface QueueOptions {
  /** Where every position starts. Tests put it just below a 32-bit wrap. */
  readonly origin?: number;
}

export function createQueues(shape: QueueShape, { origin = 0 }: QueueOptions = {}): HostQueues<Shared> {
  const { lanes, deques, fifos, bytes } = layOut(shape);
  const words = new Int32Array(new SharedArrayBuffer(bytes));
  if (origin !== 0) {
    for (const list of lanes.concat(deques, fifos)) words[list.head] = words[list.tail] = origin;
  }
  return hostQueues({ words, shape });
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
