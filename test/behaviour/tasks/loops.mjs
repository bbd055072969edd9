import { fork, join, parallelFind, parallelFor, parallelMap, parallelReduce, parallelSort } from '@skua/core';
import { block, count, latch, raise } from '../../support/latch.mjs';
import { compute, fail, tick } from './common.mjs';
import { fib } from './forks.mjs';
import * as self from './loops.mjs';

export * from './forks.mjs';

const task = (name) => Reflect.get(self, name);

// Each of these runs a loop over the exports with the given names.
export const runFor = (start, end, fn, ...args) => parallelFor(start, end, task(fn), ...args);
export const runMap = (items, fn, ...args) => parallelMap(items, task(fn), ...args);
export const runFind = (start, end, fn, ...args) => parallelFind(start, end, task(fn), ...args);
export const runReduce = (start, end, fn, combine, ...args) =>
  parallelReduce(start, end, task(fn), task(combine), ...args);
export const runSort = (array) => parallelSort(array);

export function visit(low, high, start, visits) {
  if (low >= high) fail('an empty range');
  for (let index = low; index < high; index++) Atomics.add(visits, index - start, 1);
}

export function visitRows(low, high, width, visits) {
  for (let row = low; row < high; row++) parallelFor(row * width, (row + 1) * width, visit, 0, visits);
}

export async function visitAfterAwait(visits) {
  await null;
  parallelFor(0, visits.length, visit, 0, visits);
}

export function abut([low, middle], [start, high]) {
  if (middle !== start) fail(`${middle} is not next to ${start}`);
  return [low, high];
}

export const add = (a, b) => a + b;
export const bracket = (a, b) => `(${a} ${b})`;
export const span = (low, high) => `${low}-${high}`;

export function harmonic(low, high) {
  let sum = 0;
  for (let index = low; index < high; index++) sum += (-1) ** index / (index + 0.1);
  return sum;
}

export const scale = (item, { factor }) => item * factor;
export const forkFib = (n) => join(fork(fib, n));
export const leaveFork = (item, runs) => [fork(tick, runs), item][1];
export const rename = (item) => Object.assign(item, { name: 'changed' });

export function mapWithoutChange() {
  const item = { name: 'original' };
  const results = parallelMap([item, item], rename);
  return [item.name, results[0] === results[1]];
}

export const changeArgument = (_item, settings) => settings.list.push(1);

export const lookUp = (index, hits) => hits.get(index);

export function slowLowHit(index) {
  if (index === 3) return compute(20) && 'lowest';
  return index > 3 ? 'higher' : undefined;
}

/** `hit` is found only once the search above it has begun, which never ends by itself. */
export function hitBeneathEndless(index, hit, started) {
  if (index < hit) return undefined;
  if (index === hit) {
    block(started);
    return hit;
  }
  raise(started);
  return parallelFind(0, 2 ** 52, hitOrFail, -1, -1);
}

export function hitOrFail(index, hit, failure) {
  if (index === failure) fail(`failed at ${index}`);
  return index === hit ? index : undefined;
}

export function failAround(low, high, failure, running) {
  Atomics.add(running, 0, 1);
  compute(0.1);
  Atomics.sub(running, 0, 1);
  if (low <= failure && failure < high) fail(`failed at ${failure}`);
}

export const failAtItem = (item, ...args) => failAround(item, item + 1, ...args);

/** Gives the loop's error, and how many of its pieces were still running when it was thrown. */
export function failLoop(name, ...args) {
  const running = latch();
  try {
    task(name)(...args, running);
  } catch (error) {
    return [error.message, count(running)];
  }
}
