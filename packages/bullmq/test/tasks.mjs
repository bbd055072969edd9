import { fork, join, sharedArray } from '@skua/core';

export const echo = (value) => value;
export const scale = (item, factor) => item * factor;
export const share = () => sharedArray(Int32Array, 4);
export const never = () => new Promise(() => setInterval(() => {}, 1000));

export function raise(thrown) {
  throw thrown;
}

export function raiseWithSharedField() {
  throw Object.assign(new RangeError('too far'), { code: 'FAR', view: share() });
}

export function failOn(item, bad) {
  if (item === bad) throw new TypeError(`bad item ${item}`);
  return item;
}

const attempts = new Map();
export function succeedOnAttempt(key, attempt) {
  attempts.set(key, (attempts.get(key) ?? 0) + 1);
  if (attempts.get(key) < attempt) throw new Error(`attempt ${attempts.get(key)}`);
  return attempts.get(key);
}

/** The processes that the leaves of a tree of forks ran in. */
export function leaves(depth) {
  if (depth === 0) return [process.pid];
  const other = fork(leaves, depth - 1);
  return [...leaves(depth - 1), ...join(other)];
}

/** Says which process has the call, and never ends in the process `stuck`. */
export async function holdIn(stuck) {
  console.log('started');
  if (process.pid === stuck) await never();
  return process.pid;
}
