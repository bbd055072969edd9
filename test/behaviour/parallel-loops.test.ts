import { sharedArray } from '@skua/core';
import { describe, expect, test } from 'vitest';
import { count, latch } from '../support/latch.mjs';
import { coded, layouts, range, taskModule } from './setup.js';
import * as plain from './tasks/loops.mjs';

const RANGES = [
  [0, 1],
  [0, 2],
  [-7, 6],
  [5, 1030],
  [0, 20_003],
  [2 ** 31 - 50, 2 ** 31 + 50],
  [Number.MAX_SAFE_INTEGER - 100, Number.MAX_SAFE_INTEGER],
];

function loopsWork(call: (name: string, ...args: unknown[]) => Promise<unknown>) {
  test('parallelFor visits every index once', async () => {
    for (const [start, end] of [...RANGES, [3, 3]]) {
      const visits = sharedArray(Int32Array, end - start);
      await call('runFor', start, end, 'visit', start, visits);
      expect(visits.findIndex((times) => times !== 1)).toBe(-1);
    }
  });

  test('parallelFor nests, and works after an await', async () => {
    const visits = sharedArray(Int32Array, 40 * 50);
    await call('runFor', 0, 40, 'visitRows', 50, visits);
    await call('visitAfterAwait', visits);
    expect(new Set(visits)).toEqual(new Set([2]));
  });

  test('parallelFor and parallelSort refuse memory whose writes would be lost', async () => {
    const view = new Int32Array(4);
    for (const unshared of [view, view.buffer, Buffer.alloc(4), { deep: [new Map([[1, view]])] }]) {
      await expect(call('runFor', 0, 4, 'visit', 0, unshared)).rejects.toMatchObject(
        coded('NOT_SHARED', 'visit'),
      );
    }
    await expect(call('runSort', view)).rejects.toMatchObject(coded('NOT_SHARED'));
  });

  test('parallelReduce combines adjacent results, lower first', async () => {
    for (const [start, end] of [...RANGES, [0, 2 ** 40]]) {
      expect(await call('runReduce', start, end, 'list', 'abut')).toEqual([start, end]);
    }
    expect(await call('runReduce', 4, 4, 'list', 'abut', 'extra')).toEqual([4, 4, 'extra']);
  });

  test("parallelReduce's tree, and so its rounding, depends on the range alone", async () => {
    for (const args of [
      [3, 100_000, 'span', 'bracket'],
      [0, 100_000, 'harmonic', 'add'],
    ]) {
      expect(await call('runReduce', ...args)).toBe(plain.runReduce(...args));
    }
  });

  test('parallelMap keeps the order, for any iterable', async () => {
    for (const length of [0, 1, 2, 97, 5000]) {
      expect(await call('runMap', range(length), 'scale', { factor: 2 })).toEqual(
        range(length).map((n) => 2 * n),
      );
    }
    expect(await call('runMap', new Set('ab'), 'list', 1)).toEqual([
      ['a', 1],
      ['b', 1],
    ]);
    expect(await call('runMap', new Uint8Array([1, 200]), 'scale', { factor: 2 })).toEqual([2, 400]);
    expect(await call('runMap', [undefined, [], [[1]]], 'echo')).toStrictEqual([undefined, [], [[1]]]);
  });

  test("parallelMap's function may fork, and changes only its own copy of an item", async () => {
    const runs = latch();
    expect(await call('runMap', [10, 5, 12], 'forkFib')).toEqual([55, 5, 144]);
    expect(await call('runMap', range(200), 'leaveFork', runs)).toEqual(range(200));
    expect(count(runs)).toBe(200);
    expect(await call('mapWithoutChange')).toEqual(['original', false]);
  });

  test('further arguments are frozen, so that no piece sees what another did', async () => {
    await expect(call('runMap', [1, 2], 'changeArgument', { list: [] })).rejects.toThrow(TypeError);
  });

  test('parallelFind gives the result at the lowest index, however falsy', async () => {
    for (const value of [0, null, false, '', { found: true }]) {
      const hits = new Map([
        [-20, 'outside'],
        [700, value],
        [701, 'next'],
        [9000, 'far'],
      ]);
      expect(await call('runFind', -10, 10_000, 'lookUp', hits)).toStrictEqual(value);
    }
    expect(await call('runFind', 0, 1000, 'slowLowHit')).toBe('lowest');
  });

  test('parallelFind keeps to its range', async () => {
    for (const [start, end] of RANGES) {
      expect(await call('runFind', start, end, 'hitOrFail', end - 1, end)).toBe(end - 1);
      expect(await call('runFind', start, end, 'hitOrFail', end, start - 1)).toBeUndefined();
    }
    expect(await call('runFind', 2, 2, 'hitOrFail', 2, 2)).toBeUndefined();
  });

  test('parallelFind stops early, and fails only where a plain loop would', async () => {
    expect(await call('runFind', 0, 2 ** 52, 'hitOrFail', 5000, 5001)).toBe(5000);
    await expect(call('runFind', 0, 2 ** 52, 'hitOrFail', 5001, 5000)).rejects.toThrow('failed at 5000');
  });

  test('a loop throws the error of a piece once the other pieces have stopped', async () => {
    for (const loop of [
      ['runFor', 0, 60, 'failAround'],
      ['runReduce', 0, 60, 'failAround', 'add'],
      ['runMap', range(60), 'failAtItem'],
      ['runFind', 0, 60, 'failAtItem'],
    ]) {
      for (const at of [0, 17, 59])
        expect(await call('failLoop', ...loop, at)).toEqual([`failed at ${at}`, 0]);
    }
  });

  test('invalid ranges and items get coded errors', async () => {
    const invalid = (operation: string) => coded('INVALID_ARGUMENT', operation);
    for (const [start, end] of [[2, 1], [0.5, 2], [0, Number.NaN], [0, Infinity], ['0', 1], [0n, 1n], [0]]) {
      for (const loop of ['For', 'Reduce', 'Find']) {
        await expect(call(`run${loop}`, start, end, 'list', 'list')).rejects.toMatchObject(
          invalid(`parallel${loop}`),
        );
      }
    }
    for (const items of [undefined, 3, {}]) {
      await expect(call('runMap', items, 'echo')).rejects.toMatchObject(invalid('parallelMap'));
    }
  });
}

describe('parallel loops outside a pool', () =>
  loopsWork(async (name, ...args) => Reflect.get(plain, name)(...args)));

describe.each(layouts)('parallel loops on $name, $threads threads, $publish', ({ share, options }) => {
  const shared = share(taskModule('loops'), options);
  loopsWork(async (name, ...args) => (await shared()).run(name, args));

  if (options.threads > 1) {
    test('a hit of parallelFind cancels the searches above it, whichever thread has them', async () => {
      const { tasks } = await shared();
      for (const hit of range(options.threads - 1)) {
        expect(await tasks.runFind(0, 10, 'hitBeneathEndless', hit, latch())).toBe(hit);
      }
    });
  }
});
