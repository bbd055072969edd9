import type { Injector, QueueShape, WorkerQueues } from '@skua/core/backend';
import {
  bothEmpty,
  firstFilled,
  type List,
  LOCK_WORD,
  layOut,
  lengthOf,
  NONE,
  push,
  takeFromLanes,
  takeHalf,
  takeNewest,
  takeOldest,
} from './lists.js';
import { Lock } from './lock.js';

export interface Shared {
  readonly words: Int32Array;
  readonly shape: QueueShape;
}

export function lockedInjector(lock: Lock, lanes: readonly List[]): Injector {
  return {
    push: (lane, id) => lock.run(push, lanes[lane]!, id, false),
    take: (selected) => lock.run(takeFromLanes, lanes, selected, NONE),
    // A refusal must not pass for emptiness.
    isEmpty: (selected) => lock.run(firstFilled, lanes, selected, lanes[0]) === undefined,
  };
}

export function attach({ words, shape }: Shared, worker: number): WorkerQueues {
  const { lanes, deques, fifos } = layOut(shape);
  const lock = new Lock(words, LOCK_WORD, worker);
  const forks = deques[worker]!;
  const spawns = fifos[worker]!;
  return {
    injector: lockedInjector(lock, lanes),
    owner: {
      pushFork: (id) => lock.run(push, forks, id, false),
      popFork: () => lock.run(takeNewest, forks, undefined, NONE),
      pushSpawn: (id) => lock.run(push, spawns, id, false),
      takeSpawn: () => lock.run(takeOldest, spawns, undefined, NONE),
    },
    thief: {
      stealFork: (victim) => lock.run(takeOldest, deques[victim]!, undefined, NONE),
      stealSpawns: (victim) => lock.run(takeHalf, fifos[victim]!, spawns, NONE),
      hasForks: (victim) => lock.run(lengthOf, deques[victim]!, undefined, 1) !== 0,
      isEmpty: (victim) => lock.run(bothEmpty, deques[victim]!, fifos[victim]!, false),
    },
  };
}
