import { readFile } from 'node:fs/promises';
import { fork, join, parallelFind, parallelFor, parallelMap, parallelReduce, spawn } from '@skua/core';
import { block, count, latch, meet, raise, reached } from '../../support/latch.mjs';
import { compute, echo, list, rendezvous, tick } from './common.mjs';
import { fib } from './forks.mjs';

export * from './spawns.mjs';

const times = (length, make) => Array.from({ length }, make);

export const meetAt = (_index, here, parties) => meet(here, parties);
export const meetInRange = (_low, _high, here, parties) => meet(here, parties);

/** Each ends only if `parties` threads work on it at once. */
export const spreaders = {
  'forks made before a long computation'(here, parties) {
    const handles = times(parties - 1, () => fork(rendezvous, here, parties));
    meet(here, parties);
    handles.forEach(join);
  },
  'a flat loop of uneven forks'(here, parties) {
    const isLong = (index) => index % 20 === 7;
    times(20 * parties, (_, index) =>
      isLong(index) ? fork(rendezvous, here, parties) : fork(echo, index),
    ).forEach(join);
  },
  async 'forks made after an await'(here, parties) {
    await readFile(new URL(import.meta.url));
    spreaders['forks made before a long computation'](here, parties);
  },
  spawns: (here, parties) => Promise.all(times(parties, () => spawn(rendezvous, here, parties))),
  parallelFor: (here, parties) => parallelFor(0, parties, meetInRange, here, parties),
  parallelReduce: (here, parties) => parallelReduce(0, parties, meetInRange, list, here, parties),
  parallelMap: (here, parties) => parallelMap(times(parties, Number), meetAt, here, parties),
  parallelFind: (here, parties) => parallelFind(0, parties, meetAt, here, parties),
};

export async function spread(name, parties) {
  const here = latch();
  await spreaders[name](here, parties);
  return count(here);
}

/** Forks with number arguments alone take the quickest path, so they find their latch here. */
const numeric = {};
export const setNumericLatch = (here) => void (numeric.here = here);
export const meetNumeric = (parties) => meet(numeric.here, parties);

export function spreadNumeric(parties) {
  const handles = times(parties - 1, () => fork(meetNumeric, parties));
  meetNumeric(parties);
  handles.forEach(join);
}

export function forkThenBlock(forked, forks) {
  const runs = latch();
  const handles = times(forks, () => fork(tick, runs));
  raise(forked);
  block(runs, forks);
  return handles.map(join).length;
}

export function stormUntilStolen() {
  const runs = latch();
  fib(22);
  const handle = fork(tick, runs);
  while (count(runs) === 0) fib(8);
  return join(handle);
}

export async function spawnUntil(started, release) {
  raise(started);
  while (count(release) === 0) await Promise.all([spawn(echo, 1), spawn(echo, 2)]);
}

export async function raiseBeneathSpawns() {
  const release = latch();
  await Promise.all([spawn(spawnUntil, latch(), release), spawn(tick, release)]);
  return count(release);
}

export function raiseLater(fired) {
  setTimeout(() => readFile(new URL(import.meta.url)).then(() => raise(fired)), 2);
}

export function workUntil(_item, release) {
  if (count(release) === 0) compute(1);
  return count(release);
}

export async function overlap(started, running, parties) {
  const inFlight = Atomics.add(running, 0, 1) + 1;
  raise(started);
  await reached(started, parties);
  Atomics.sub(running, 0, 1);
  return inFlight;
}
