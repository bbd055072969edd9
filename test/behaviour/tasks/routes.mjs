// Every way by which one task can have another run, so that a test can show that they all give the same result.
import { threadId } from 'node:worker_threads';
import { fork, join, parallelFind, parallelMap, parallelReduce, sharedArray, spawn } from '@skua/core';
import { block, latch, raise } from '../../support/latch.mjs';
import * as self from './routes.mjs';

export * from './common.mjs';

const task = (name) => Reflect.get(self, name);

export function announce(started, name, ...args) {
  raise(started);
  return task(name)(...args);
}

export const inLeaf = (low, _high, name, ...args) => (low === 0 ? task(name)(...args) : undefined);
export const keepLower = (lower) => lower;
export const inItem = ([name, ...args]) => task(name)(...args);
export const inSearch = (_index, name, ...args) => [task(name)(...args)];

/** Each starts the task, and gives a function that waits for it. Blocking in between forces a steal. */
const routes = {
  fork: (name, args) => join.bind(null, fork(task(name), ...args)),
  spawn(name, args) {
    const result = spawn(task(name), ...args);
    return () => result;
  },
  'stolen fork': (name, args) => stolen('fork', name, args),
  'stolen spawn': (name, args) => stolen('spawn', name, args),
  parallelMap: (name, args) => () => parallelMap([[name, ...args]], inItem)[0],
  parallelReduce: (name, args) => () => parallelReduce(0, 4, inLeaf, keepLower, name, ...args),
  parallelFind: (name, args) => () => parallelFind(0, 1, inSearch, name, ...args)[0],
};

function stolen(route, name, args) {
  const started = latch();
  const finish = routes[route]('announce', [started, name, ...args]);
  block(started);
  return finish;
}

export const via = (route, name, ...args) => routes[route](name, args)();

export function mutate(box) {
  const { value } = box;
  box.value = 'changed by the child';
  return value;
}

export async function changeArgument(route) {
  const box = { value: 'original' };
  const finish = routes[route]('mutate', [box]);
  box.value = 'changed by the parent';
  return [await finish(), box.value];
}

const state = { value: 'original' };
export const moduleState = () => state;

export async function changeResult(route) {
  (await via(route, 'moduleState')).value = 'changed';
  return (await via(route, 'moduleState')).value;
}

class Point {
  x = 1;
  norm() {}
}
export const makePoint = () => new Point();
export const hasMethods = (point) => 'norm' in point;
export const passPoint = async (route) => [
  await via(route, 'hasMethods', new Point()),
  hasMethods(await via(route, 'makePoint')),
];

export const makeFunction = () => ({ nested: [() => {}] });
export const makeSymbol = () => Symbol('lost');
export const passFunction = (route) => via(route, 'echo', makeFunction());
export const passSymbol = (route) => via(route, 'echo', makeSymbol());

export function writeAt(holder, index, value) {
  holder.get('deep')[0].view[index] = value;
}

/** No two threads make the same mark. */
const marks = { made: threadId * 2 ** 16 };

/** What tells numbers and shared views apart. The first to see a buffer marks it, which shows that it is shared. */
export function outline(...values) {
  return values.map((value) => {
    if (typeof value === 'number') return value;
    const { buffer, byteOffset, byteLength } = value;
    const mark = new Int32Array(buffer, 0, 1);
    mark[0] ||= ++marks.made;
    const type = Buffer.isBuffer(value) ? 'Buffer' : value[Symbol.toStringTag];
    const sameBuffer = values.findIndex((other) => other.buffer === buffer);
    return { type, byteOffset, byteLength, mark: mark[0], sameBuffer };
  });
}

export function makeShared(value) {
  return { view: sharedArray(Int32Array, [value, 0]) };
}

export async function shareWithChild(route) {
  const { view } = makeShared(1);
  await via(route, 'writeAt', new Map([['deep', [{ view }]]]), 1, 2);
  return [...view];
}

const own = sharedArray(Int32Array, 1);
export const ownMemory = () => own;
export const readOwnMemory = () => own[0];

class QuotaError extends RangeError {
  name = 'QuotaError';
  limit = { bytes: 10n };
  retry = () => {};
}

const throwables = {
  typeError: () => new TypeError('wrong type', { cause: new SyntaxError('root cause') }),
  subclass: () => new QuotaError('over quota'),
  aggregate: () => new AggregateError([new URIError('first'), 2], 'several'),
  domException: () => new DOMException('stop', 'AbortError'),
  cyclic() {
    const error = new Error('loop');
    return Object.assign(error, { cause: error });
  },
  hostile: () =>
    Object.defineProperty(new Error('hostile'), 'field', {
      enumerable: true,
      get: () => self.fail('getter'),
    }),
  overflow: () => [throwables.overflow()],
  function: () => () => {},
  symbol: () => Symbol('thrown'),
};

export function throwKind(kind) {
  throw throwables[kind]();
}

export function throwValue(value) {
  throw value;
}

export async function rejectValue(value) {
  await null;
  throw value;
}

export async function catchSubclass(route) {
  try {
    await via(route, 'throwKind', 'subclass');
  } catch (error) {
    return { isSubclass: error instanceof QuotaError, isBuiltIn: error instanceof RangeError };
  }
}
