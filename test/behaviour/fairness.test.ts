import { describe, expect, test } from 'vitest';
import { block, count, latch, latches, raise, reached } from '../support/latch.mjs';
import { backends, collect, occupy, range, taskModule } from './setup.js';

describe.each(backends)('the order of work on $name', ({ share }) => {
  const shared = share(taskModule('scheduling'), { threads: 1 });
  const twoSlots = share(taskModule('scheduling'), { threads: 1, concurrency: 2 });

  /** Queues a call with each of the options behind a busy worker, and gives the places in which they ran. */
  async function places(options: object[]) {
    const pool = await shared();
    const release = await occupy(pool);
    const order = latch();
    const calls = options.map((each) => pool.run('tick', [order], each));
    await release();
    return Promise.all(calls);
  }

  test('calls of equal priority start in the order made', async () => {
    expect(await places(range(500).fill({}))).toEqual(range(501).slice(1));
  });

  test.each([undefined, 0])('higher priorities go first, with worker: %s', async (worker) => {
    const priorities = ['low', 'normal', 'high'].flatMap((priority) => range(9).fill({ priority, worker }));
    const order = await places(priorities);
    const [low, normal, high] = [0, 9, 18].map((start) => order[start + 4]);
    expect(high).toBeLessThan(normal);
    expect(normal).toBeLessThan(low);
  });

  test.each([undefined, 0])(
    'a flood of high-priority calls on worker %s starves no other',
    async (worker) => {
      const flood = range(1000).fill({ priority: 'high', worker });
      const others = [{ priority: 'low' }, {}, { priority: 'low', worker: 0 }, { worker: 0 }];
      expect(Math.max(...(await places([...others, ...flood])).slice(0, 4))).toBeLessThan(1000);
    },
  );

  test('a high-priority call overtakes a map', async () => {
    const pool = await shared();
    const { begun, release } = latches();
    const onProgress = () => raise(begun);
    const mapping = pool.map('workUntil', range(20_000), { args: [release], onProgress });
    await reached(begun);
    await pool.run('tick', [release], { priority: 'high' });
    expect((await mapping).lastIndexOf(0)).toBeLessThan(10_000);
  });

  test("a map's priority applies to its items", async () => {
    const pool = await shared();
    const release = await occupy(pool);
    const order = latch();
    const low = pool.map('tick', range(8).fill(order), { priority: 'low' });
    const high = pool.map('tick', range(8).fill(order), { priority: 'high' });
    await release();
    expect((await high)[4]).toBeLessThan((await low)[4]);
  });

  test.each(['spawnUntil', 'yieldUntil'])('endless local work starves no call: %s', async (name) => {
    const pool = await twoSlots();
    for (const options of [{}, { priority: 'low' }, { worker: 0 }]) {
      const { started, release } = latches();
      const endless = pool.run(name, [started, release]);
      await reached(started);
      expect(await pool.run('tick', [release], options)).toBe(1);
      await endless;
    }
  });

  test("endless spawns starve neither their parent's sibling nor a timer", async () => {
    const { tasks } = await shared();
    expect(await tasks.raiseBeneathSpawns()).toBe(1);
    const fired = latch();
    await Promise.all([tasks.raiseLater(fired), tasks.spawnUntil(latch(), fired)]);
  });

  test("a worker's timers and I/O proceed while it is idle", async () => {
    const fired = latch();
    await (await shared()).tasks.raiseLater(fired);
    await reached(fired);
  });

  test("a worker's timers and I/O proceed between tasks", async () => {
    const pool = await shared();
    const fired = latch();
    const [, ...seen] = await Promise.all([
      pool.tasks.raiseLater(fired),
      ...range(3000).map((item) => pool.tasks.workUntil(item, fired)),
    ]);
    expect(seen.at(-1)).toBe(1);
  });

  test('results arrive though the queue behind them is deep and stands still', async () => {
    const pool = await shared();
    const releases = range(40).map(() => latch());
    const calls = releases.map((release) => pool.tasks.hold(latch(), release));
    // Each call ends only once the host has the result of the one before.
    for (const [index, release] of releases.entries()) {
      raise(release);
      await calls[index];
    }
    expect(pool.stats()).toMatchObject({ queued: 0, running: 0 });
  });

  test('workers drain the queue while the main thread is busy', async () => {
    const pool = await shared();
    const runs = latch();
    const calls = range(20_000).map((index) => pool.run('tick', [runs], index % 9 ? {} : { worker: 0 }));
    const mapping = pool.map('tick', range(1000).fill(runs));
    block(runs, 21_000);
    await Promise.all([...calls, mapping]);
    expect(count(runs)).toBe(21_000);
  });

  test("a stream of results does not starve the main thread's timers", async () => {
    const pool = await shared();
    const fired = latch();
    function* untilFired() {
      setTimeout(raise, 1, fired);
      while (count(fired) === 0) yield 1;
    }
    await collect(pool.mapStream('echo', untilFired()));
    setTimeout(raise, 1, fired);
    while (count(fired) === 1) await pool.tasks.echo(1);
    expect(count(fired)).toBe(2);
  });
});
