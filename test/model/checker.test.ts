import { expect, test } from 'vitest';
import { explore, isLinearizable, loadSource } from './checker/index.js';

const run = (threads, more = {}) => explore({ preemptions: Infinity, threads, check() {}, ...more });
const stores = (at: number) => (memory) => [1, 2, 3].map((value) => Atomics.store(memory.words, at, value));

test('it counts interleavings, and runs one of each equivalent set', () => {
  expect(run({ a: stores(0), b: stores(0) })).toEqual({ interleavings: 20, executions: 20 });
  expect(run({ a: stores(0), b: stores(1), c: stores(2) })).toEqual({ interleavings: 1680, executions: 1 });
  const bounded = [0, 1].map(
    (preemptions) => run({ a: stores(0), b: stores(0) }, { preemptions }).interleavings,
  );
  expect(bounded).toEqual([2, 6]);
});

test('it finds a lost update with one preemption, and not with none', () => {
  const increment = ({ cells }) => Atomics.store(cells, 0, Atomics.load(cells, 0) + 1n);
  const check = (_, { cells }) => expect(cells[0]).toBe(2n);
  run({ a: increment, b: increment }, { check, preemptions: 0 });
  expect(() => run({ a: increment, b: increment }, { check, preemptions: 1 })).toThrow('Wrong outcome');
});

test('it flags plain data behind a plain flag, though every outcome is right', () => {
  const passing = (raise) => ({
    writer({ words }) {
      words[1] = 42;
      raise(words);
    },
    reader: ({ words }) => Atomics.load(words, 0) && expect(words[1]).toBe(42),
  });
  run(passing((words) => Atomics.store(words, 0, 1)));
  expect(() => run(passing((words) => Reflect.set(words, 0, 1)))).toThrow('Data race');
});

test('it excuses a racing read only if a compare-and-swap rejects it', () => {
  const speculating = (expected: number) => ({
    writer: ({ words }) => Atomics.store(words, 1, 42),
    reader: ({ words }) => [words[1], Atomics.compareExchange(words, 0, expected, 1)],
  });
  run(speculating(7));
  expect(() => run(speculating(0))).toThrow('Data race');
});

test('it finds a deadlock and a livelock', () => {
  const sleeper = ({ words }) => Atomics.wait(words, 0, 0);
  expect(() => run({ sleeper, waker: ({ words }) => Atomics.notify(words, 0) })).toThrow('Deadlock');
  const spinner = ({ words }) => {
    while (Atomics.load(words, 0) === 0);
  };
  expect(() => run({ spinner })).toThrow('Livelock');
});

test('a mortal thread dies at every step, and skips `finally`', () => {
  const seen = new Set();
  const victim = (memory) => {
    try {
      stores(0)(memory);
    } finally {
      memory.words[0] = 4;
    }
  };
  const check = ({ logs }) => seen.add(logs.heir[0]);
  run(
    { victim, heir: ({ words }, log) => log(words[0]) },
    { mortal: 'victim', after: { heir: 'victim' }, check },
  );
  expect(seen).toEqual(new Set([0, 1, 2, 3, 4]));
});

test('a stale read is not linearizable once the write has ended', () => {
  const write = { start: 0, end: 0, value: 1, expected: (state) => state.push('written') };
  const read = (start: number) => ({ start, end: 1, value: 0, expected: (state) => state.length });
  expect([0, 1].map((start) => isLinearizable([write, read(start)], []))).toEqual([true, false]);
});

test('an edit that no longer matches the source is an error', async () => {
  await expect(loadSource([], [['sab/src/deque.ts', 'no such text', '']])).rejects.toThrow('0 occurrences');
});
