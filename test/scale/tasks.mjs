import { fork, join, sharedArray, spawn } from '@skua/core';
import { block, raise } from '../support/latch.mjs';

export const echo = (value) => value;
export const length = (value) => value.length;

export function blockOn(started, release) {
  raise(started);
  block(release);
}

export function forkMany(count, stride = 1) {
  const handles = Array.from({ length: count }, (_, i) => fork(echo, i));
  return handles.reduce((sum, _, i) => sum + join(handles[(i * stride) % count]), 0);
}

export function nest(depth) {
  return depth === 0 ? 0 : 1 + join(fork(nest, depth - 1));
}

/** Spawns until it is refused. Gives how many it made, what they gave, and the refusal's code. */
export async function spawnUntilRefused() {
  let made = 0;
  let answered = 0;
  let resolve;
  const allAnswered = new Promise((given) => (resolve = given));
  const onAnswer = (one) => (answered += one) === made && resolve();
  try {
    for (; ; made++) spawn(echo, 1).then(onAnswer);
  } catch ({ code }) {
    const forked = forkMany(100);
    await allAnswered;
    return { made, answered, code, forked };
  }
}

export const hugeResult = () => new Uint8Array(2 ** 31);

export function lastByte(bytes) {
  return bytes.at(-1);
}

export function freshBuffer(bytes) {
  return sharedArray(Uint8Array, bytes).fill(1);
}

/** Forks with a fresh shared buffer each time, all in one stretch of synchronous code. */
export function forkFreshBuffers(count, bytes) {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += join(fork(lastByte, freshBuffer(bytes)));
  return sum;
}
