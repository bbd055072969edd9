/** One use of every public function and option, each on a small and a large input. */
import { transfer } from '@skua/core';
import { trial } from './definition.js';
import { copiesOf, sharedView } from './echo.js';
import {
  batches,
  callWith,
  collect,
  echoOf,
  type Feature,
  forkOf,
  inTask,
  loopOf,
  numbers,
  poolWith,
  records,
  rejections,
  repeated,
  text,
  transfers,
} from './feature-kinds.js';

const LONG_MS = 60_000;

export const FEATURES: Record<string, Feature> = {
  nested: echoOf('# nested records', { small: [200, 2], large: [2, 1000] }, records),
  numbers: echoOf('an array of # numbers', { small: [200, 10], large: [4, 50_000] }, numbers),
  'non-latin': echoOf('# characters of non-Latin text', { small: [200, 20], large: [20, 100_000] }, (size) =>
    'κλοπή 仕事 '.repeat(size).slice(0, size),
  ),
  collections: echoOf(
    'a Map of # dates',
    { small: [200, 3], large: [4, 2000] },
    (size) => new Map(numbers(size).map((key) => [key, new Date(key)])),
  ),
  floats: echoOf('a Float64Array of #', { small: [200, 8], large: [2, 500_000] }, (size) =>
    Float64Array.from(numbers(size)),
  ),
  errors: rejections(
    'Calls that throw',
    (pool, message) => pool.tasks.fail(message),
    ({ call }, message) => call('fail', message),
  ),
  async: callWith(
    'Async tasks',
    (pool, value) => pool.tasks.echoLater(value),
    ({ call }, value) => call('echoLater', value),
  ),
  signal: callWith(
    'Calls with a signal',
    (pool, value) => pool.run('echo', [value], { signal: new AbortController().signal }),
    ({ pool }, value) => pool.run(value, { name: 'echo', signal: new AbortController().signal }),
  ),
  timeout: callWith(
    'Calls with a timeout',
    (pool, value) => pool.run('echo', [value], { timeout: LONG_MS }),
    ({ pool }, value) => pool.run(value, { name: 'echo', signal: AbortSignal.timeout(LONG_MS) }),
  ),
  priority: callWith('Calls with a priority', (pool, value) =>
    pool.run('echo', [value], { priority: 'high' }),
  ),
  worker: callWith('Calls for one worker', (pool, value) => pool.run('echo', [value], { worker: 0 })),
  broadcast: callWith('Broadcasts', async (pool, value) => (await pool.broadcast('echo', [value])).at(-1)),
  stats: callWith('Calls that each read stats', (pool, value) =>
    pool.run('echo', [value]).finally(() => pool.stats()),
  ),
  transfer: {
    title: 'Buffers of # bytes, transferred there and back',
    small: [100, 1024],
    large: [8, 2 ** 24],
    skua: (pool, count, size) =>
      transfers(count, size, (buffer) => pool.tasks.handBack(transfer(buffer, [buffer]))),
    piscina: ({ pool }, count, size) =>
      transfers(count, size, (buffer) =>
        pool.run(buffer, { name: 'handBack', transferList: [buffer] as never }),
      ),
  },
  generator: {
    title: 'A generator that yields strings of # characters',
    small: [2000, 16],
    large: [50, 65_536],
    skua(pool, count, size) {
      const value = text(size);
      return trial({ run: () => collect(pool.iterate('repeat', [count, value])), answer: copiesOf(value) });
    },
  },
  map: batches('map', (pool, items) => pool.map('double', items)),
  'map-progress': batches('map with onProgress', (pool, items) =>
    pool.map('double', items, { onProgress() {} }),
  ),
  'map-args': batches('map with a table in args', (pool, items) =>
    pool.map('lookUp', items, { args: [items.map((item) => item * 2)] }),
  ),
  stream: batches('mapStream', (pool, items) => collect(pool.mapStream('double', items))),
  'stream-unordered': batches(
    'mapStream in completion order',
    (pool, items) => collect(pool.mapStream('double', items, { ordered: false })),
    false,
  ),
  'fork-object': forkOf('# nested records', [4, 1000], records),
  'fork-string': forkOf('a string of # characters', [200, 100_000], text),
  'fork-shared': forkOf('a shared array of # words', [2000, 2 ** 22], (size) => sharedView(4 * size)),
  'fork-six': repeated('Forks with six arguments', 'forkSix', 50_000),
  'fork-flat': repeated('Forks joined oldest first', 'forkFlat', 50_000),
  'fork-error': repeated('Forks that throw', 'forkFailing', 500),
  cancel: repeated('Cancelled forks', 'forkAndCancel', 20_000),
  'current-task': repeated('Polls of currentTask().cancelled', 'pollCancelled', 100_000),
  yield: repeated('yieldNow', 'yieldOften', 1000),
  spawn: inTask(
    'Spawns that carry # nested records',
    [
      [500, 1],
      [4, 1000],
    ],
    (tasks, size) => {
      const value = records(size);
      return (count) => tasks.spawnWith(count, value);
    },
  ),
  'parallel-for': loopOf('parallelFor', 'forEachOf', 4_000_000),
  'parallel-reduce': loopOf('parallelReduce', 'reduceOf', 1_000_000),
  'parallel-map': loopOf('parallelMap', 'mapOf', 50_000),
  'parallel-find': loopOf('parallelFind', 'findOf', 2_000_000),
  'parallel-sort': loopOf('parallelSort', 'sortOf', 100_000),
  'max-queue': poolWith('Calls on a pool with maxQueue', { maxQueue: 1000 }),
  concurrency: poolWith('Calls on a pool with concurrency', { concurrency: 16 }),
  trace: poolWith('Calls on a pool with trace', { trace: true }),
};
