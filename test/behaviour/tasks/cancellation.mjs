import { setTimeout } from 'node:timers/promises';
import {
  currentTask,
  fork,
  join,
  parallelFind,
  parallelFor,
  parallelMap,
  parallelReduce,
  spawn,
  yieldNow,
} from '@skua/core';
import { block, latch, raise } from '../../support/latch.mjs';
import * as self from './cancellation.mjs';
import { compute, echo, hold, list, listenUntilCancelled, pollUntilCancelled, tick } from './common.mjs';
import { fib } from './forks.mjs';

export * from './forks.mjs';

const task = (name) => Reflect.get(self, name);

const kept = {};

/**
 * A call that is given shared memory settles differently from one that is not. With these two, a test
 * hands the latches over beforehand, and then makes a call that is given none.
 */
export const keep = (...latches) => void (kept.latches = latches);
export const withKept = async (name) => task(name)(...kept.latches);

export const pollInFork = (started, stopped) => join(fork(pollUntilCancelled, started, stopped));
export const listenInSpawn = (started, stopped) => spawn(listenUntilCancelled, started, stopped);
export const listenInGrandchild = async (started, stopped) => await spawn(listenInSpawn, started, stopped);
export const pollInForkOfSpawn = (started, stopped) => spawn(pollInFork, started, stopped);
export const leaveListener = (started, stopped) => void spawn(listenUntilCancelled, started, stopped);

export function pollInStolenFork(started, stopped) {
  const handle = fork(pollUntilCancelled, started, stopped);
  block(started);
  join(handle);
}

export async function sleepWithSignal(started, stopped) {
  const sleeping = setTimeout(1e6, undefined, { signal: currentTask().signal });
  raise(started);
  await sleeping.finally(() => raise(stopped));
}

export async function yieldUntilCancelled(started, stopped) {
  raise(started);
  while (!currentTask().cancelled) await yieldNow();
  raise(stopped);
}

export const slowly = () => void compute(2);

/** None of these looks at `cancelled`, and none would end for hours. */
export const endless = {
  forks: () => fib(70),
  async spawns() {
    for (;;) await spawn(echo, 1);
  },
  parallelFor: () => parallelFor(0, 2 ** 40, slowly),
  parallelFind: () => parallelFind(0, 2 ** 40, slowly),
  parallelMap: () => parallelMap(new Uint8Array(2 ** 20), slowly),
  parallelReduce() {
    for (;;) parallelReduce(0, 2 ** 40, slowly, list);
  },
};

export async function runEndless(name, started, stopped) {
  raise(started);
  try {
    await endless[name]();
  } finally {
    raise(stopped);
  }
}

export function startSlowly(_, started) {
  raise(started);
  slowly();
}

/** Is cancelled only once it is inside a piece, which would take minutes. */
export function mapUntilCancelled(started, stopped) {
  try {
    parallelMap(new Uint8Array(2 ** 22), startSlowly, started);
  } finally {
    raise(stopped);
  }
}

export function queueChildren(started, release, runs) {
  const handles = [fork(tick, runs), fork(tick, runs)];
  spawn(tick, runs);
  hold(started, release);
  handles.forEach(join);
}

export async function failAfter(started, release) {
  await self.wait(started, release);
  throw new Error('too late to matter');
}

export function spin(started, beats = latch()) {
  raise(started);
  for (;;) Atomics.wait(beats, 0, Atomics.add(beats, 0, 1) + 1, 1);
}

export function spinInStolenFork(started) {
  const handle = fork(spin, started);
  block(started);
  join(handle);
}

export async function spinAfterAwait(started) {
  await setTimeout(1);
  spin(started);
}

export async function hang(started) {
  raise(started);
  await new Promise(() => {});
}

export async function writeForever(started, beats) {
  raise(started);
  for (;;) await setTimeout(1).then(() => raise(beats));
}
