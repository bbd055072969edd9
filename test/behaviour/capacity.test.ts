import { describe, expect, test } from 'vitest';
import { count, latch, latches, raise, reached } from '../support/latch.mjs';
import { abortable, backends, coded, collect, expectIdle, occupy, range, taskModule } from './setup.js';

const module = taskModule('lifecycle');

describe.each(backends)('concurrency on $name', ({ open }) => {
  test.each([
    [undefined, 1],
    [3, 3],
    [Infinity, 20],
  ])('of %s keeps %i calls in flight per worker', async (concurrency, slots) => {
    const pool = await open(module, { concurrency });
    const { started, running } = latches();
    const inFlight = await Promise.all(range(40).map(() => pool.tasks.overlap(started, running, 2 * slots)));
    expect(Math.max(...inFlight)).toBe(2 * slots);
  });

  test('applies to the asynchronous items of a map', async () => {
    const pool = await open(module, { threads: 1, concurrency: 4 });
    const { started, running } = latches();
    expect(Math.max(...(await pool.map('overlap', range(200).fill(started), { args: [running, 4] })))).toBe(
      4,
    );
  });
});

describe.each(backends)('maxQueue on $name', ({ share }) => {
  const shared = share(module, { maxQueue: 3 });
  const noQueue = share(module, { threads: 1, maxQueue: 0 });
  const full = coded('QUEUE_FULL', 'maxQueue');

  test('refuses the calls beyond it, until one is cancelled or done', async () => {
    const pool = await shared();
    const release = await occupy(pool);
    const runs = latch();
    const abort = abortable(pool, 'tick', [runs]);
    const queued = [pool.tasks.echo(1), pool.tasks.echo(2)];
    await expect(pool.tasks.tick(runs)).rejects.toMatchObject(full);
    await expect(pool.iterate('count', [1, runs]).next()).rejects.toMatchObject(full);
    await abort();
    queued.push(pool.tasks.echo(3));
    await release();
    expect([await Promise.all(queued), await pool.tasks.echo(4), count(runs)]).toEqual([[1, 2, 3], 4, 0]);
  });

  test('of 0 accepts a call whenever a slot is free', async () => {
    const pool = await noQueue();
    const paused = pool.iterate('count', [Infinity], { window: 1 });
    await expectIdle(pool);
    for (const index of range(300)) expect(await pool.tasks.doubleBySpawn(index)).toBe(2 * index);
    const { started, release } = latches();
    const running = pool.tasks.wait(started, release);
    await expect(pool.tasks.echo(1)).rejects.toMatchObject(full);
    raise(release);
    await Promise.all([running, paused.return()]);
  });

  test('makes maps and streams wait, with their items copied as they were', async () => {
    for (const pool of [await shared(), await noQueue()]) {
      const release = await occupy(pool);
      const items = range(400).map((n) => ({ n }));
      const expected = structuredClone(items);
      const batches = [
        pool.map('echo', items),
        pool.map('echo', items),
        collect(pool.mapStream('echo', expected)),
      ];
      for (const item of items) item.n = -1;
      await release();
      expect(await Promise.all(batches)).toEqual([expected, expected, expected]);
    }
  });

  test('lets a waiting map go on when a generator gives up its slot', async () => {
    const pool = await noQueue();
    const produced = latch();
    const paused = pool.iterate('countLater', [Infinity, produced], { window: 8 });
    const behind = pool.map('echo', range(3));
    await reached(produced, 8);
    expect(await behind).toEqual(range(3));
    await paused.return();
  });

  test('lets a waiting map be aborted', async () => {
    const pool = await noQueue();
    const release = await occupy(pool);
    const controller = new AbortController();
    const mapping = pool.map('echo', range(100), { signal: controller.signal });
    controller.abort('enough');
    await expect(mapping).rejects.toBe('enough');
    await release();
    await expectIdle(pool);
  });

  test('leaves room for a stream that is fed by a generator of the same pool', async () => {
    const pool = await noQueue();
    const results = await collect(
      pool.mapStream('echo', pool.iterate('count', [200], { window: 4 }), { window: 2 }),
    );
    expect(results).toEqual(range(200));
  });
});
