import type { HostQueues, QueueShape } from '@skua/core/backend';
import { recoverDeque } from './deque.js';
import { RingInjector } from './injector.js';
import { layOut } from './layout.js';
import { NO_CLAIM_WORD, Ring } from './ring.js';
import type { Shared, Tuning } from './worker.js';

export interface QueueOptions extends Partial<Tuning> {
  /** Where every position starts. Tests put it just below a 32-bit wrap. */
  readonly origin?: number;
}

export function createQueues(shape: QueueShape, options: QueueOptions = {}): HostQueues<Shared> {
  const { padding = true, backoff = true, stealHalf = true, origin = 0 } = options;
  const words = new Int32Array(new SharedArrayBuffer(layOut(new Int32Array(), shape, padding).bytes));
  const shared = { words, shape, padding, backoff, stealHalf };
  if (origin !== 0) startAt(shared, origin);
  return hostQueues(shared);
}

/** Moves every position of unused queues to `origin`. */
export function startAt({ words, shape, padding }: Shared, origin: number): void {
  const { lanes, deques, fifos } = layOut(words, shape, padding);
  for (const { head, tail } of [...lanes, ...deques, ...fifos]) words[head] = words[tail] = origin;
}

/** The host's view of queues that already exist. */
export function hostQueues(shared: Shared): HostQueues<Shared> {
  const { words, shape, padding, backoff } = shared;
  const { claims, lanes, deques } = layOut(words, shape, padding);
  const rings = lanes.map((place) => new Ring(place, NO_CLAIM_WORD, backoff));
  return {
    shared,
    injector: new RingInjector(rings),
    recover(worker) {
      recoverDeque(deques[worker]!);
      const cell = Atomics.exchange(words, claims[worker]!, 0);
      return rings.every((ring) => ring.recover(cell, claims));
    },
    // The memory goes with its last reference.
    dispose() {},
  };
}
