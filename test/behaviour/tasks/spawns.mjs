import { setImmediate } from 'node:timers/promises';
import { currentTask, spawn, yieldNow } from '@skua/core';
import { block, count, latch, latches, raise, reached } from '../../support/latch.mjs';
import { echo, fail, listenUntilCancelled, tick, wait } from './common.mjs';
import { fib } from './forks.mjs';

export * from './forks.mjs';

export async function skynet(first, size) {
  if (size === 1) return first;
  const parts = Array.from({ length: 10 }, (_, part) => spawn(skynet, first + (part * size) / 10, size / 10));
  return (await Promise.all(parts)).reduce((sum, part) => sum + part);
}

export const spawnMany = (length) => Promise.all(Array.from({ length }, (_, index) => spawn(echo, index)));
export const spawnChain = async (depth) => (depth === 0 ? 0 : (await spawn(spawnChain, depth - 1)) + 1);
export const spawnForkers = async () => [fib(10), await spawn(fib, 15), fib(11)];

export async function failLater(message) {
  await setImmediate();
  fail(message);
}

export async function settleSiblings() {
  const spawns = [spawn(echo, 1), spawn(fail, 'at once'), spawn(failLater, 'later'), spawn(echo, 4)];
  return (await Promise.allSettled(spawns)).map((outcome) => outcome.value ?? outcome.reason.message);
}

export async function handleLate() {
  const failing = spawn(fail, 'handled late');
  await spawn(failLater, 'first').catch(() => {});
  await setImmediate();
  return failing.catch((error) => error.message);
}

export function leaveWaiting(started, release) {
  spawn(wait, started, release);
  return 'left';
}

export function leaveFailing() {
  spawn(failLater, 'nobody listened');
  return 'left';
}

export async function failWhileAwaitingAnother() {
  const [first, second] = [spawn(failLater, 'first'), spawn(fail, 'second')];
  return [await first, await second];
}

export async function throwAfterSpawning(runs) {
  for (let index = 0; index < 5; index++) spawn(tick, runs);
  fail('the parent failed');
}

export async function throwOverRunningSpawn(stopped) {
  const started = latch();
  spawn(listenUntilCancelled, started, stopped);
  await reached(started);
  fail('the parent failed');
}

export async function spawnAllAtOnce(spawns) {
  const started = latch();
  await Promise.all(Array.from({ length: spawns }, () => spawn(waitForOthers, started, spawns)));
  return count(started);
}

export async function waitForOthers(started, parties) {
  raise(started);
  await reached(started, parties);
}

export function blockOverSpawns(spawns) {
  const runs = latch();
  for (let index = 0; index < spawns; index++) spawn(tick, runs);
  block(runs, spawns);
  return count(runs);
}

export async function yieldUntil(started, release) {
  raise(started);
  while (count(release) === 0) await yieldNow();
}

export async function yieldToSpawns() {
  const runs = latch();
  for (let index = 0; index < 200; index++) spawn(tick, runs);
  await yieldNow();
  return count(runs);
}

export async function yieldToTimer() {
  const { fired } = latches();
  setTimeout(raise, 1, fired);
  await yieldUntil(latch(), fired);
  return 'fired';
}

export async function sameTaskAfterAwait() {
  const before = currentTask();
  await spawn(echo, 1);
  await setImmediate();
  const { signal, cancelled, worker } = currentTask();
  return [signal === before.signal, worker === before.worker, cancelled, signal.aborted];
}

export const spawnInCallback = () => setImmediate().then(() => spawn(echo, 'from a callback'));
