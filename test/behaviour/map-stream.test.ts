import { PassThrough, Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { block, count, latch, latches, raise, reached } from '../support/latch.mjs';
import { backends, collect, expectIdle, neverKill, range, taskModule } from './setup.js';
import { countLater, count as countNow, reuseObject } from './tasks/batches.mjs';

describe.each(backends)('mapStream on $name', ({ share }) => {
  const shared = share(taskModule('batches'), neverKill);

  describe.each([
    ['a generator', countNow],
    ['an async generator', countLater],
  ])('over %s', (_, source) => {
    test.each([1, 2, 7, 100])('never pulls more than a window of %i ahead', async (window) => {
      const pool = await shared();
      for (const ordered of [true, false]) {
        const pulled = latch();
        const stream = pool.mapStream('echo', source(300, pulled), { window, ordered });
        const results = [];
        for await (const result of stream) {
          results.push(result);
          if (results.length === 1) await reached(pulled, window).then(() => expectIdle(pool));
          expect(count(pulled) - results.length).toBeLessThanOrEqual(window);
        }
        expect(ordered ? results : results.sort((a, b) => a - b)).toEqual(range(300));
      }
    });

    test('a break closes the source and cancels the rest', async () => {
      const pool = await shared();
      const { closed, started, stopped } = latches();
      const args = [1, started, stopped];
      for await (const _ of pool.mapStream('pollAt', source(Infinity, undefined, closed), { args })) {
        await reached(started);
        break;
      }
      expect(count(stopped)).toBe(1);
      await reached(closed);
      await expectIdle(pool);
    });

    test('an error closes the source, and follows results that are in order', async () => {
      const closed = latch();
      const results = [];
      const stream = (await shared()).mapStream('failAt', source(Infinity, undefined, closed), {
        args: [50],
      });
      await expect(collect(stream, results)).rejects.toThrow('failed at 50');
      expect(results).toEqual(range(Math.min(results.length, 50)));
      expect(await stream.next()).toEqual({ done: true, value: undefined });
      await reached(closed);
    });

    test('an abort drops the results that wait, and closes the source', async () => {
      const pool = await shared();
      const { pulled, closed } = latches();
      const controller = new AbortController();
      const stream = pool.mapStream('echo', source(Infinity, pulled, closed), {
        signal: controller.signal,
        window: 8,
      });
      await stream.next();
      await reached(pulled, 8).then(() => expectIdle(pool));
      controller.abort('enough');
      await expect(stream.next()).rejects.toBe('enough');
      await reached(closed);
    });
  });

  test('gives results in the order of completion, if asked to', async () => {
    const { started, release } = latches();
    const results = [];
    const options = { ordered: false, args: [0, started, release] };
    for await (const result of (await shared()).mapStream('holdAt', range(4), options)) {
      if (results.push(result) === 3) raise(release);
    }
    expect(results).toEqual([1, 2, 3, 0]);
  });

  test('answers each item without waiting for the next', async () => {
    const source = new PassThrough({ objectMode: true });
    const stream = (await shared()).mapStream('double', source);
    for (const item of range(100)) {
      source.write(item);
      expect((await stream.next()).value).toBe(2 * item);
    }
    source.end();
    expect((await stream.next()).done).toBe(true);
  });

  test('ends at a break or an abort while its source is silent', async () => {
    const pool = await shared();
    const silent = () => new PassThrough({ objectMode: true });
    const sources = [silent(), silent()];
    for (const source of sources) source.write(1);
    for await (const _ of pool.mapStream('echo', sources[0])) break;
    const controller = new AbortController();
    const stream = pool.mapStream('echo', sources[1], { signal: controller.signal });
    await stream.next();
    controller.abort('enough');
    await expect(stream.next()).rejects.toBe('enough');
    expect(sources.map(({ destroyed }) => destroyed)).toEqual([true, true]);
  });

  test('keeps the order when its source uses the pool', async () => {
    const pool = await shared();
    const runs = latch();
    function* source() {
      for (const item of range(3000)) {
        // This leaves results waiting for `stats` to find.
        if (item % 101 === 100) {
          block(runs, item - 17);
          pool.stats();
        }
        yield item;
      }
    }
    const stream = pool.mapStream('tickAndEcho', source(), { args: [runs], window: 70 });
    const steps = await Promise.all(range(3000).map(() => stream.next()));
    expect(steps.map(({ value }) => value)).toEqual(range(3000));
  });

  test('closes a source that aborts it', async () => {
    const controller = new AbortController();
    const closed = latch();
    function* source() {
      for (const item of countNow(Infinity, undefined, closed))
        yield item === 0 ? controller.abort('enough') : item;
    }
    await expect(
      collect((await shared()).mapStream('echo', source(), { signal: controller.signal })),
    ).rejects.toBe('enough');
    expect(count(closed)).toBe(1);
  });

  test('passes on the error of an async source', async () => {
    async function* broken() {
      yield 1;
      throw new Error('the source failed');
    }
    await expect(collect((await shared()).mapStream('echo', broken()))).rejects.toThrow('the source failed');
  });

  test('rejects an async source that breaks the iterator protocol', async () => {
    const source = { [Symbol.asyncIterator]: () => ({ next: async () => undefined }) };
    await expect(collect((await shared()).mapStream('echo', source))).rejects.toThrow(TypeError);
  });

  test('copies an item when it is pulled', async () => {
    expect(await collect((await shared()).mapStream('echo', reuseObject()))).toEqual([
      { n: 0 },
      { n: 1 },
      { n: 2 },
    ]);
  });

  test('serves several calls of next at once, and ends them all at return', async () => {
    const stream = (await shared()).mapStream('echo', range(3), { window: 1 });
    const steps = await Promise.all(range(5).map(() => stream.next()));
    expect(steps.map(({ value }) => value)).toEqual([0, 1, 2, undefined, undefined]);
    const silent = (await shared()).mapStream('echo', new PassThrough());
    const ends = await Promise.all([silent.next(), silent.return(), silent.return(), silent.next()]);
    expect(ends.every(({ done }) => done)).toBe(true);
  });

  test('feeds another stream of the same pool', async () => {
    const pool = await shared();
    const results = await collect(
      pool.mapStream('double', pool.mapStream('double', pool.iterate('count', [500]))),
    );
    expect(results).toEqual(range(500).map((n) => 4 * n));
  });

  describe('in stream.pipeline', () => {
    const sink = (write: (value: number) => Error | undefined) =>
      new Writable({ objectMode: true, write: (value, _, done) => setImmediate(done, write(value)) });

    test('carries every item', async () => {
      const pool = await shared();
      const results = [];
      const keep = (value) => void results.push(value);
      await pipeline(Readable.from(range(500)), (items) => pool.mapStream('echo', items), sink(keep));
      expect(results).toEqual(range(500));
    });

    test.each([
      ['task', 10, -1],
      ['sink', -1, 10],
    ])('tears the source down when the %s fails', async (_, taskFailsAt, sinkFailsAt) => {
      const pool = await shared();
      const closed = latch();
      const run = pipeline(
        Readable.from(countNow(Infinity, undefined, closed)),
        (items) => pool.mapStream('failAt', items, { args: [taskFailsAt] }),
        sink((value) => (value === sinkFailsAt ? new Error('failed at 10') : undefined)),
      );
      await expect(run).rejects.toThrow('failed at 10');
      await reached(closed);
      await expectIdle(pool);
    });
  });
});
