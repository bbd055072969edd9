import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { count, latch, latches, reached } from '../support/latch.mjs';
import { coded, collect, expectIdle, lazyLayouts, neverKill, occupy, range, taskModule } from './setup.js';

describe.each(lazyLayouts)('iterate on $name, $threads threads', ({ share, options }) => {
  const shared = share(taskModule('batches'), { ...options, ...neverKill });

  describe.each(['count', 'countLater'])('over %s', (name) => {
    test('gives what is yielded, in order, with any window', async () => {
      const pool = await shared();
      for (const [length, window] of [[0], [1], [16], [17], [1000], [50, 1], [50, 3], [50, 2 ** 20]]) {
        expect(await collect(pool.iterate(name, [length], { window }))).toEqual(range(length));
      }
    });

    test('pauses a window ahead of the consumer, and then takes no slot', async () => {
      const pool = await shared();
      const produced = latch();
      const values = pool.iterate(name, [Infinity, produced], { window: 4 });
      await reached(produced, 4).then(() => expectIdle(pool));
      for (let consumed = 0; consumed < 30; consumed++) {
        expect(count(produced) - consumed).toBeLessThanOrEqual(4);
        expect((await values.next()).value).toBe(consumed);
      }
      await values.return();
    });

    test("a break runs the generator's finally block, whether it is paused or running", async () => {
      const pool = await shared();
      for (const window of [1, 2 ** 20]) {
        const closed = latch();
        for await (const _ of pool.iterate(name, [Infinity, undefined, closed], { window })) break;
        expect(count(closed)).toBe(1);
      }
      await expectIdle(pool);
    });

    test('an abort drops the values that wait, even if the generator has finished', async () => {
      const pool = await shared();
      for (const limit of [Infinity, 3]) {
        const { produced, closed } = latches();
        const controller = new AbortController();
        const values = pool.iterate(name, [limit, produced, closed], { signal: controller.signal });
        await reached(produced, 3).then(() => expectIdle(pool));
        controller.abort('enough');
        await expect(values.next()).rejects.toBe('enough');
        expect([count(closed), (await values.next()).done]).toEqual([1, true]);
      }
    });

    test('more generators than slots advance together', async () => {
      const pool = await shared();
      const all = range(8).map(() => pool.iterate(name, [20], { window: 2 }));
      for (const expected of [...range(20), undefined]) {
        for (const values of all) expect((await values.next()).value).toBe(expected);
      }
    });
  });

  test.each(['yieldThenFail', 'yieldThenFailLater'])('the values come before the error: %s', async (name) => {
    for (const length of [0, 40]) {
      const values = [];
      await expect(collect((await shared()).iterate(name, [length]), values)).rejects.toThrow(
        'after the values',
      );
      expect(values).toEqual(range(length));
    }
  });

  test('a value is copied when it is yielded, or refused', async () => {
    const pool = await shared();
    const closed = latch();
    expect(await collect(pool.iterate('reuseObject', []))).toEqual([{ n: 0 }, { n: 1 }, { n: 2 }]);
    const refused = coded('NOT_COPYABLE', 'yieldUncopyable');
    await expect(collect(pool.iterate('yieldUncopyable', [closed]))).rejects.toMatchObject(refused);
    expect(count(closed)).toBe(1);
  });

  test.each(['fibs', 'spawnedFibs'])('a generator may use other tasks: %s', async (name) => {
    const values = await collect((await shared()).iterate(name, [21], { window: 2 }));
    expect(values.slice(-3)).toEqual([2584, 4181, 6765]);
  });

  test('a handle does not outlive a yield', async () => {
    await expect(collect((await shared()).iterate('joinAfterYield', []))).rejects.toMatchObject(
      coded('INVALID_HANDLE'),
    );
  });

  test('a generator stays on the worker that it names', async () => {
    const worker = options.threads - 1;
    expect(await collect((await shared()).iterate('workers', [40], { worker }))).toEqual(
      range(40).fill(worker),
    );
  });

  test('return drops a generator that has not started', async () => {
    const pool = await shared();
    const release = await occupy(pool);
    const produced = latch();
    await pool.iterate('count', [5, produced]).return();
    await release();
    await expectIdle(pool);
    expect(count(produced)).toBe(0);
  });

  test('a break or a timeout reaches a generator between two yields', async () => {
    const pool = await shared();
    const { started, stopped } = latches();
    for await (const _ of pool.iterate('stall', [started, stopped])) {
      await reached(started);
      break;
    }
    expect(count(stopped)).toBe(1);
    const timed = pool.iterate('stall', [started, stopped], { timeout: 5 });
    await expect(collect(timed)).rejects.toMatchObject(coded('TIMEOUT', 'stall'));
  });

  test('a generator that fails to close harms nothing', async () => {
    const pool = await shared();
    for await (const _ of pool.iterate('failToClose', [])) break;
    await expectIdle(pool);
  });

  test('it can be the source of a Readable', async () => {
    const pool = await shared();
    expect(
      await Readable.from(pool.iterate('count', [Infinity]))
        .take(50)
        .toArray(),
    ).toEqual(range(50));
    await expectIdle(pool);
  });

  test('a task that gives no generator is refused', async () => {
    const pool = await shared();
    for (const name of ['double', 'doubleLater']) {
      await expect(pool.iterate(name, [1]).next()).rejects.toMatchObject(coded('INVALID_ARGUMENT', name));
    }
  });
});
