// Tasks that go wrong, beside the ones that count.
import { threadId, workerData } from 'node:worker_threads';
import { currentTask, fork, join, spawn } from '@skua/core';
import { block, count, raise, reached } from '../support/latch.mjs';

export * from '../stress/tasks.mjs';

/** `failures` is how many of the next loads fail. A load that finds `hold` raised waits for `release`. */
const { failures, hold, loading, release } = workerData;
if (hold !== undefined && count(hold) > 0) {
  raise(loading);
  await reached(release);
}
if (failures !== undefined) {
  if (Atomics.sub(failures, 0, 1) > 0) throw new Error('The module failed to load.');
  Atomics.add(failures, 0, 1);
}

const forever = () => new Promise(() => {});

export const identity = () => threadId;

export function exit() {
  process.exit(7);
}

/** These two leave a fault behind. With `waits`, the call is still running when it strikes. */
export function throwLater(waits) {
  setImmediate(() => {
    throw new Error('uncaught');
  });
  if (waits) return forever();
}

export function rejectLater(waits) {
  setImmediate(() => Promise.reject(new Error('unhandled')));
  if (waits) return forever();
}

/** Node may fail to stop a loop that only allocates in optimized code, so this one goes through the runtime. */
export function exhaustHeap() {
  const text = JSON.stringify(new Array(500).fill(0));
  for (const kept = []; ; ) kept.push(JSON.parse(text));
}

/** Forks without end. `padding` shifts the place where the stack runs out. */
export function overflow(padding) {
  if (padding > 0) return overflow(padding - 1) + 1;
  const sibling = fork(identity);
  return join(fork(overflow, 0)) + join(sibling);
}

export function runAway(started) {
  if (started !== undefined) raise(started);
  for (;;);
}

/** Runs `fn`, the name of an export, in a fork that another worker has to take. */
export function inStolenFork(fn, taken, ...args) {
  const handle = fork(announce, fn, taken, ...args);
  block(taken);
  return join(handle);
}

export async function inStolenSpawn(fn, taken, ...args) {
  const child = spawn(announce, fn, taken, ...args);
  block(taken);
  return await child;
}

export function announce(fn, taken, ...args) {
  raise(taken);
  return { exit, runAway, inStolenFork, abandonChild }[fn](...args);
}

/** Dies while another worker runs its child, and while more children wait to be taken. */
export function abandonChild(how, taken, stopped) {
  const start = { fork, spawn }[how];
  start(outlive, taken, stopped);
  block(taken);
  for (let i = 0; i < 5; i++) start(identity, 'x'.repeat(500));
  exit();
}

/** Keeps going for a while after it has been cancelled. */
export function outlive(taken, stopped) {
  raise(taken);
  while (!currentTask().cancelled) Atomics.wait(stopped, 0, 0, 1);
  Atomics.wait(stopped, 0, 0, 10);
  raise(stopped);
}

/** Gives back its item, except for 13. */
export function unlucky(item) {
  return item === 13 ? exit() : item;
}

export function* unluckyItems() {
  for (let item = 0; ; item++) yield unlucky(item);
}

/** Dies between tasks, just after the call has ended. */
export function dieAfterwards() {
  process.nextTick(exit);
  for (const until = performance.now() + 5; performance.now() < until; );
}

export function blockOn(started, release) {
  raise(started);
  block(release);
  return threadId;
}

export async function waitOn(started, release) {
  raise(started);
  await reached(release);
  return threadId;
}

/** Ignores its cancellation, and gets stuck only once `release` is raised. */
export async function runAwayLate() {
  raise(loading);
  await reached(release);
  runAway(loading);
}

const OPERATIONS = ['load', 'store', 'add', 'sub', 'or', 'exchange', 'compareExchange', 'notify'];

/** Calls `hook(operation, array)` before and after each of this worker's atomic operations. */
function intercept(hook) {
  for (const name of OPERATIONS) {
    const operation = Atomics[name];
    Atomics[name] = (array, ...rest) => {
      hook(name, array, rest);
      const result = operation(array, ...rest);
      hook(name, array, rest);
      return result;
    };
  }
}

/** Dies at the given step from now, wherever in the scheduler or the queues that is. */
export function dieAtStep(step, died) {
  let left = step;
  intercept((_, array) => {
    if (array === workerData.entries || --left !== 0) return;
    raise(died);
    exit();
  });
}

/**
 * Dies in the middle of publishing a fork. On the mutex backend that is just before the lock's release, and on
 * `sab` just before the deque's store. The addon's operations cannot be split, so there it is just after one.
 */
export function dieInQueue(regionBytes, gateWord, isAddon) {
  let entered = false;
  intercept((name, array, [word]) => {
    const inRegion = array.buffer.byteLength === regionBytes;
    if (inRegion && word === gateWord[currentTask().worker] && name === 'compareExchange') entered = true;
    else if (entered && (name === 'exchange' || name === 'store') && inRegion === isAddon) exit();
  });
  return join(fork(identity, 'published at once'));
}
