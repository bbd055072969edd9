import { setImmediate } from 'node:timers/promises';
import { cancel, currentTask, fork, join } from '@skua/core';
import { block, count, latch, latches, raise } from '../../support/latch.mjs';
import { compute, echo, fail, list, pollUntilCancelled, tick, where } from './common.mjs';

export * from './common.mjs';

export function fib(n) {
  if (n < 2) return n;
  const right = fork(fib, n - 2);
  return fib(n - 1) + join(right);
}

export const forkWith = (...args) => join(fork(list, ...args));

/** Forks numbers until that is on the fast path, then with an object in one place, which it changes before the join. */
export function forkObjectAmongNumbers(numbers, place) {
  for (let round = 0; round < 2000; round++) forkWith(...numbers);
  const object = { changed: false };
  const handle = fork(list, ...numbers.with(place, object));
  object.changed = true;
  return [join(handle), forkWith(...numbers.toReversed())];
}

export const chain = (depth) => (depth === 0 ? 0 : join(fork(chain, depth - 1)) + 1);

export function joinInOrder(order) {
  const handles = order.map((_, index) => fork(echo, index));
  return order.map((index) => join(handles[index]));
}

/** Always has `width` forks outstanding, and joins the oldest. */
export function slidingWindow(total, width) {
  const handles = [];
  let sum = 0;
  for (let index = 0; index < total + width; index++) {
    if (index >= width) sum += join(handles[index - width]);
    if (index < total) handles.push(fork(echo, index));
  }
  return sum;
}

export async function fibAcrossAwaits(n) {
  const results = [fib(n)];
  await null;
  results.push(fib(n));
  await setImmediate();
  return [...results, fib(n)];
}

export const fibInCallback = (n) => setImmediate().then(() => fib(n));

export function messageOf(attempt) {
  try {
    return attempt();
  } catch (error) {
    return error.message;
  }
}

export function failAmongSiblings() {
  const handles = [fork(echo, 'first'), fork(fail, 'second failed'), fork(echo, 'third')];
  return [1, 2, 0].map((index) => messageOf(() => join(handles[index])));
}

export function leaveUnjoined(runs, forks) {
  for (let index = 0; index < forks; index++) fork(tick, runs);
  return 'left';
}

export const leaveUnjoinedInFork = (runs, forks) => [join(fork(leaveUnjoined, runs, forks)), count(runs)];
export const leaveUnjoinedAfterAwait = async (runs, forks) => leaveUnjoined(runs, await forks);

export function leaveFailures(runs) {
  fork(tick, runs);
  fork(fail, 'earliest');
  fork(fail, 'later');
  fork(tick, runs);
}

export const leaveFailuresAfterAwait = async (runs) => leaveFailures(await runs);

export function throwAfterForking(runs) {
  leaveUnjoined(runs, 5);
  fail('the parent failed');
}

export const throwAfterForkingAsync = async (runs) => throwAfterForking(runs);
export const throwAfterAwaitAndForking = async (runs) => throwAfterForking(await runs);

export function cancelUnstarted(runs) {
  const handles = [fork(tick, runs), fork(echo, 'kept'), fork(fail, 'dropped')];
  cancel(handles[0]);
  cancel(handles[2]);
  return join(handles[1]);
}

export function resultThenChange(runs) {
  const result = { value: 'as returned' };
  shared.result = result;
  fork(changeShared, runs);
  return result;
}

const shared = { result: undefined, depth: 0 };
export function changeShared(runs) {
  if (shared.result) shared.result.value = 'changed';
  raise(runs);
}

export function writeLate(started, parentDone, written) {
  raise(started);
  block(parentDone);
  compute(5);
  raise(written);
}

/** Ends, one way or another, while a thief is in the middle of its fork. */
export function endDuringStolenFork(how, written) {
  const { started, parentDone } = latches();
  const handle = fork(writeLate, started, parentDone, written);
  block(started);
  raise(parentDone);
  if (how === 'throw') fail('the parent failed');
  if (how === 'cancel') cancel(handle);
  return count(written);
}

export const pollInChild = (started, stopped) => join(fork(pollUntilCancelled, started, stopped));

export function cancelRunning() {
  const { started, stopped } = latches();
  const handle = fork(pollInChild, started, stopped);
  block(started);
  cancel(handle);
  return { stopped: count(stopped), parentCancelled: currentTask().cancelled, after: fib(10) };
}

export function failOnceStarted(started) {
  raise(started);
  fail('ignored');
}

export function cancelFailed() {
  const started = latch();
  const handle = fork(failOnceStarted, started);
  block(started);
  cancel(handle);
  return 'unharmed';
}

export function forkBack(started) {
  raise(started);
  const taken = latch();
  const handle = fork(whereStarted, taken);
  block(taken);
  return join(handle);
}

export function whereStarted(started) {
  raise(started);
  return where();
}

/** Its thief cannot finish until someone takes the thief's own fork. */
export function helpThief() {
  const started = latch();
  const handle = fork(forkBack, started);
  block(started);
  return [where(), join(handle)];
}

export function holdFork(started, release) {
  raise(started);
  block(release);
}

export function joinHeldFork(joining, release) {
  const started = latch();
  const handle = fork(holdFork, started, release);
  block(started);
  shared.depth++;
  raise(joining);
  join(handle);
  shared.depth--;
}

export const joinsBeneath = () => shared.depth;

/** Publishes forks for long enough that a joiner on another worker would take one if it were allowed to. */
export function offerForks() {
  const handles = Array.from({ length: 20 }, () => fork(joinsBeneath));
  compute(30);
  return handles.map(join);
}
