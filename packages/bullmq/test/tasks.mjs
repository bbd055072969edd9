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

const counts = new Map();

/** This call's place among those with the same key. */
export const place = (key) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key);

export function succeedOnAttempt(key, wanted) {
  const attempt = place(key);
  if (attempt < wanted) throw new Error(`attempt ${attempt}`);
  return attempt;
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
