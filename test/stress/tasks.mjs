// Every task here owns one entry of the ledger, and a range of entries for its descendants.
// Each returns how many tasks ran in that range.
import { workerData } from 'node:worker_threads';
import { currentTask, fork, join, sharedArray, spawn, yieldNow } from '@skua/core';

const { entries } = workerData;
/** An entry's low byte counts runs, and its high byte names the worker. */
const SIGNATURE = 1 + (currentTask().worker << 8);

export function leaf(id) {
  Atomics.add(entries, id, SIGNATURE);
  return 1;
}

export function forkTree(first, size) {
  leaf(first);
  if (size === 1) return 1;
  if (size === 2) return 1 + join(fork(leaf, first + 1));
  const half = size >> 1;
  const left = fork(forkTree, first + 1, half);
  const right = fork(forkTree, first + 1 + half, size - 1 - half);
  return 1 + (first & 1 ? join(left) + join(right) : join(right) + join(left));
}

export function forkLoop(first, size) {
  const handles = Array.from({ length: size - 1 }, (_, i) => fork(leaf, first + 1 + i));
  return handles.reduce((total, handle) => total + join(handle), leaf(first));
}

/** Splits the range after `first` into at most `count` ranges. */
function parts(first, size, count) {
  const step = Math.ceil((size - 1) / count);
  const ranges = [];
  for (let at = 1; at < size; at += step) ranges.push([first + at, Math.min(step, size - at)]);
  return ranges;
}

const sum = (counts) => counts.reduce((total, count) => total + count, 1);

export async function spawnTree(first, size) {
  leaf(first);
  if (first % 7 === 0) await yieldNow();
  if (size <= 4)
    return sum(
      parts(first, size, 2)
        .map((range) => fork(forkTree, ...range))
        .map((handle) => join(handle)),
    );
  return sum(await Promise.all(parts(first, size, 6).map((range) => spawn(spawnTree, ...range))));
}

export async function spawnLoop(first, size) {
  leaf(first);
  return sum(await Promise.all(parts(first, size, size).map(([id]) => spawn(leaf, id))));
}

/** Too long to fit in a record, and with a buffer that has to go by message. */
const parcel = (count) => ({ text: 'x'.repeat(200), cell: sharedArray(Int32Array, [count]) });

export function forkParcels(first, { cell: [size] }) {
  leaf(first);
  const handles = parts(first, size, 3).map(([id, count]) => fork(forkParcels, id, parcel(count)));
  return parcel(sum(handles.map((handle) => join(handle).cell[0])));
}

export async function spawnParcels(first, given) {
  const [size] = given.cell;
  if (size <= 4) return forkParcels(first, given);
  leaf(first);
  const children = parts(first, size, 3).map(([id, count]) => spawn(spawnParcels, id, parcel(count)));
  return parcel(sum((await Promise.all(children)).map(({ cell }) => cell[0])));
}

/** Slow enough for a worker to split a run of map items. */
export function slowLeaf(id) {
  for (const until = performance.now() + 0.3; performance.now() < until; );
  return leaf(id);
}

export function* leaves(first, size) {
  for (let id = first; id < first + size; id++) yield leaf(id);
}
