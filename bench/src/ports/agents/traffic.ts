/** A stream of reads and writes, the same for a blackboard and for a `Map` on another thread. */
import { type Numbers, resultKeys } from './step.js';

export interface TrafficInput {
  readonly operations: number;
  /** One operation in this many is a write; 0 for none. */
  readonly writeEvery: number;
}

const KEYS = resultKeys(1024);

export function fill<Store extends Numbers>(store: Store): Store {
  for (const [index, key] of KEYS.entries()) store.set(key, index);
  return store;
}

/** Does one thread's share and sums what it read. A write stores what its key holds, so the sum is known. */
export function sendTraffic(store: Numbers, input: TrafficInput, thread: number, threads: number): number {
  const { operations, writeEvery } = input;
  const end = Math.floor((operations * (thread + 1)) / threads);
  let sum = 0;
  for (let operation = Math.floor((operations * thread) / threads); operation < end; operation++) {
    const index = operation % KEYS.length;
    if (writeEvery > 0 && operation % writeEvery === 0) store.set(KEYS[index]!, index);
    else sum += store.get(KEYS[index]!)!;
  }
  return sum;
}
