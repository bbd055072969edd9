/** Loops of single queue operations. Each returns the sum of the ids that it received. */
import { NONE } from '@skua/core/backend';
import type { Seat } from './policies.js';
import { FINISHED } from './signals.js';

export const OPERATIONS = 2 ** 18;
const BATCH = 256;

/** This worker's share of the ids from 1 to `OPERATIONS`, as the first and one past the last. */
function share({ worker, workers }: Seat): [number, number] {
  const edge = (index: number) => 1 + Math.floor((OPERATIONS * index) / workers);
  return [edge(worker), edge(worker + 1)];
}

function inBatches(seat: Seat, takeBack: () => number): number {
  const { owner } = seat.queues;
  const [first, end] = share(seat);
  let sum = 0;
  for (let lo = first; lo < end; lo += BATCH) {
    const hi = Math.min(end, lo + BATCH);
    for (let id = lo; id < hi; id++) owner.pushFork(id);
    for (let id = lo; id < hi; id++) sum += takeBack();
  }
  return sum;
}

function pushPop(seat: Seat): number {
  const { owner } = seat.queues;
  return inBatches(seat, () => owner.popFork());
}

function steal(seat: Seat, signals: Int32Array): number {
  const { owner, thief } = seat.queues;
  if (seat.workers === 1) return inBatches(seat, () => thief.stealFork(0));
  if (seat.worker === 0) {
    for (let id = 1; id <= OPERATIONS; id++) owner.pushFork(id);
    Atomics.store(signals, FINISHED, 1);
    return 0;
  }
  for (let sum = 0, allPushed = false; ; ) {
    const id = thief.stealFork(0);
    if (id !== NONE) sum += id;
    else if (allPushed) return sum;
    else allPushed = Atomics.load(signals, FINISHED) === 1;
  }
}

function inject(seat: Seat): number {
  const { injector } = seat.queues;
  const [first, end] = share(seat);
  let sum = 0;
  for (let id = first; id < end; id++) {
    while (!injector.push(0, id));
    let taken = injector.take(1);
    while (taken === NONE) taken = injector.take(1);
    sum += taken;
  }
  return sum;
}

/** Counts each id as received when the queue is rightly seen to be empty. */
function probe({ queues: { thief } }: Seat): number {
  let sum = 0;
  for (let id = 1; id <= OPERATIONS; id++) if (thief.isEmpty(0)) sum += id;
  return sum;
}

export const operations = { 'push-pop': pushPop, steal, inject, probe };
