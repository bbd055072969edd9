import type { QueueShape, WorkerQueues } from '@skua/core/backend';
import { DequeOwner, DequeThief } from './deque.js';
import { FifoOwner, FifoThief } from './fifo.js';
import { RingInjector } from './injector.js';
import { layOut } from './layout.js';
import { Ring } from './ring.js';

/** Each setting can be turned off, to measure what it is worth. */
export interface Tuning {
  /** Whether each hot word has its own cache line. */
  readonly padding: boolean;
  /** Whether a thread pauses after losing a race. */
  readonly backoff: boolean;
  /** Whether a thief takes half of a victim's spawns, or just one. */
  readonly stealHalf: boolean;
}

export interface Shared extends Tuning {
  readonly words: Int32Array;
  readonly shape: QueueShape;
}

export function attach({ words, shape, padding, backoff, stealHalf }: Shared, worker: number): WorkerQueues {
  const { claims, lanes, deques, fifos } = layOut(words, shape, padding);
  const forks = new DequeOwner(deques[worker]!);
  const spawns = new FifoOwner(fifos[worker]!);
  const victimForks = deques.map((place) => new DequeThief(place, backoff));
  const victimSpawns = fifos.map((place) => new FifoThief(place, backoff));
  const batch = new Int32Array(stealHalf ? shape.fifoCapacity / 2 : 1);
  return {
    injector: new RingInjector(lanes.map((place) => new Ring(place, claims[worker], backoff))),
    owner: {
      pushFork: (id) => forks.push(id),
      popFork: () => forks.pop(),
      pushSpawn: (id) => spawns.push(id),
      takeSpawn: () => spawns.take(),
    },
    thief: {
      stealFork: (victim) => victimForks[victim]!.steal(),
      stealSpawns: (victim) => victimSpawns[victim]!.steal(spawns, batch),
      hasForks: (victim) => !victimForks[victim]!.isEmpty(),
      isEmpty: (victim) => victimForks[victim]!.isEmpty() && victimSpawns[victim]!.isEmpty(),
    },
  };
}
