import { once } from 'node:events';
import { threadId } from 'node:worker_threads';
import { currentTask } from '@skua/core';
import { block, meet, raise, reached } from '../../support/latch.mjs';

export const echo = (value) => value;
export const list = (...values) => values;
export const where = () => currentTask().worker;
export const thread = () => threadId;

/** Its result is its place among the tasks that share the latch. */
export const tick = (latch) => raise(latch);

export function fail(message) {
  throw new Error(message);
}

export function hold(started, release, value) {
  raise(started);
  block(release);
  return value;
}

export async function wait(started, release, value) {
  raise(started);
  await reached(release);
  return value;
}

export function rendezvous(latch, parties) {
  meet(latch, parties);
  return where();
}

export function compute(milliseconds) {
  for (const end = performance.now() + milliseconds; performance.now() < end; );
  return milliseconds;
}

export function pollUntilCancelled(started, stopped) {
  raise(started);
  while (!currentTask().cancelled) Atomics.wait(stopped, 0, Atomics.load(stopped, 0), 1);
  raise(stopped);
}

export async function listenUntilCancelled(started, stopped) {
  await null;
  const { signal } = currentTask();
  raise(started);
  if (!signal.aborted) await once(signal, 'abort');
  raise(stopped);
}
