import { setImmediate } from 'node:timers/promises';
import { currentTask, fork, join, spawn } from '@skua/core';
import { raise, reached } from '../../support/latch.mjs';
import { compute, echo, fail, hold, pollUntilCancelled } from './common.mjs';
import { fib } from './forks.mjs';

export * from './forks.mjs';

export const double = (n) => 2 * n;
export const doubleLater = async (n) => 2 * (await setImmediate(n));
export const doubleBySpawn = async (n) => 2 * (await spawn(echo, n));
export const doubleSomeLater = (n) => (n % 3 === 0 ? doubleLater(n) : 2 * n);
export const doubleUnevenly = (n) => 2 * n + 0 * compute(n % 97 === 0 ? 3 : 0);

export function tickAndEcho(n, runs) {
  raise(runs);
  return n;
}

export const rename = (item) => Object.assign(item, { names: item.names + 1 });
export const holdAt = (n, at, started, release) => (n === at ? hold(started, release, n) : n);
export const failAt = (n, at) => (n === at ? fail(`failed at ${n}`) : n);
export const failLaterAt = async (n, at) => failAt(await n, at);
export const refuseAt = (n, at) => (n === at ? () => {} : n);
export const pollAt = (n, at, started, stopped) => (n === at ? pollUntilCancelled(started, stopped) : n);

export const inspectArgs = (_item, settings) => [
  Object.isFrozen(settings),
  Object.isFrozen(settings.deep.list),
];

const seen = new WeakSet();
export const isNewCopy = (_item, settings) => !seen.has(settings) && seen.add(settings).has(settings);

/** Item 0 fails once item 1 is running, and item 1 runs until it is cancelled. */
export async function failBesideRunning(n, started, stopped) {
  if (n === 0) await reached(started).then(() => fail('the first error'));
  pollUntilCancelled(started, stopped);
}

export function* count(limit, produced, closed) {
  try {
    for (let n = 0; n < limit; n++) {
      if (produced) raise(produced);
      yield n;
    }
    return 'not yielded';
  } finally {
    if (closed) raise(closed);
  }
}

export async function* countLater(limit, produced, closed) {
  try {
    for (const n of count(limit, produced)) yield await setImmediate(n);
  } finally {
    await setImmediate();
    if (closed) raise(closed);
  }
}

export function* yieldThenFail(limit) {
  yield* count(limit);
  fail('after the values');
}

export async function* yieldThenFailLater(limit) {
  yield* yieldThenFail(limit);
}

export function* yieldUncopyable(closed) {
  try {
    yield 1;
    yield () => {};
  } finally {
    raise(closed);
  }
}

export function* reuseObject() {
  const row = { n: 0 };
  for (; row.n < 3; row.n++) yield row;
}

export function* fibs(limit) {
  for (let n = 0; n < limit; n++) yield fib(n);
}

export async function* spawnedFibs(limit) {
  for (let n = 0; n < limit; n++) yield n % 2 === 0 ? await spawn(fib, n) : fib(n);
}

export function* joinAfterYield() {
  const handle = fork(echo, 1);
  yield 0;
  yield join(handle);
}

export function* workers(limit) {
  for (const _ of count(limit)) yield currentTask().worker;
}

export function* failToClose() {
  try {
    yield* count(Infinity);
  } finally {
    fail('in finally');
  }
}

export async function* stall(started, stopped) {
  yield 'first';
  pollUntilCancelled(started, stopped);
}
