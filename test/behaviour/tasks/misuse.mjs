import {
  cancel,
  fork,
  join,
  parallelFind,
  parallelFor,
  parallelMap,
  parallelReduce,
  spawn,
} from '@skua/core';
import { echo, list } from './common.mjs';
import { fib } from './forks.mjs';

export * from './forks.mjs';

export const joinGiven = (handle) => join(handle);
export const forkAndReturnHandle = () => fork(echo, 1);
export const later = async () => 1;
export const promise = () => Promise.resolve(1);

const stash = {};
export const joinStashed = () => join(stash.handle);

/** Forks, disposes of the handle with `first`, and gives it back. */
function used(first) {
  const handle = fork(echo, 1);
  first(handle);
  return handle;
}

export const handleMisuses = {
  'joined twice': () => join(used(join)),
  'joined after cancel': () => join(used(cancel)),
  'cancelled after join': () => cancel(used(join)),
  'cancelled twice': () => cancel(used(cancel)),
  'joined again after another fork has taken its place'() {
    const stale = used(join);
    fork(echo, 2);
    return join(stale);
  },
  'joined twice beneath a live fork'() {
    const [older] = [fork(echo, 1), fork(echo, 2)];
    join(older);
    return join(older);
  },
  'passed to a child': () => join(fork(joinGiven, fork(echo, 1))),
  'passed to a child that forks too': () => join(fork(forkThenJoinGiven, fork(echo, 1))),
  'passed to a spawn': () => spawn(joinGiven, fork(echo, 1)),
  'passed to a parallel loop': () => parallelMap([fork(echo, 1)], joinGiven),
  'passed to a child through module state'() {
    stash.handle = fork(echo, 1);
    return join(fork(joinStashed));
  },
  'returned by a child': () => join(join(fork(forkAndReturnHandle))),
  async 'joined after an await'() {
    const handle = fork(echo, 1);
    await null;
    return join(handle);
  },
  async 'forked after one await and joined after the next'() {
    await null;
    const handle = fork(echo, 1);
    await null;
    return join(handle);
  },
  ...Object.fromEntries(
    [undefined, null, 0, -1, 0.5, Number.NaN, '1', {}].map((value) => [
      `replaced by ${typeof value} ${value}`,
      () => [fork(echo, 1), join(value)],
    ]),
  ),
};

export function forkThenJoinGiven(handle) {
  fork(echo, 3);
  return join(handle);
}

/** A storm of forks first puts `fork` and `join` on their fast paths. */
export async function misuseHandle(name, storm) {
  fib(storm);
  return handleMisuses[name]();
}

const starters = {
  fork: (fn) => join(fork(fn, 1)),
  spawn: (fn) => spawn(fn, 1),
  parallelFor: (fn) => parallelFor(0, 1, fn),
  'parallelFor over nothing': (fn) => parallelFor(0, 0, fn),
  parallelReduce: (fn) => parallelReduce(0, 2, fn, list),
  'parallelReduce as combine': (fn) => parallelReduce(0, 2, list, fn),
  parallelMap: (fn) => parallelMap([1], fn),
  parallelFind: (fn) => parallelFind(0, 1, fn),
};
export const starterNames = Object.keys(starters);

const functions = {
  hidden: function hidden() {},
  bound: echo.bind(null),
  name: 'echo',
  nothing: undefined,
  later,
  promise,
};

export function start(starter, fn) {
  fib(10);
  join(fork(echo, 1));
  return starters[starter](functions[fn]);
}

export const spawnOne = () => void spawn(echo, 1);
export const spawnInFork = () => join(fork(spawnOne));
