import { describe, expect, test } from 'vitest';
import { backends } from '../support/backends.js';
import { count, latch, latches, raise, reached } from '../support/latch.mjs';
import { crashes, EXITED, openRig, QUICK_KILL, runaways, WORKER_EXIT } from './catalogue.js';
import { census, eventually, expectNoLeak, regionOf } from './region.js';

describe.each(backends)('on $name', ({ open }) => {
  test('the pool carries on after each fault, with no more workers replaced than died', async () => {
    const rig = await openRig(open);
    const { pool, ledger } = rig;
    let before = await pool.broadcast('identity');
    for (const [name, fault] of Object.entries(crashes)) {
      await fault.inject(rig, 0);
      const after = await pool.broadcast('identity');
      const replaced = after.filter((thread) => !before.includes(thread));
      expect(replaced, name).toHaveLength(name.includes('overflow') ? 0 : 1);
      before = after;
      await ledger.run(pool, [
        ['calls', 20, 1],
        ['forkTree', 1000, 1],
        ['spawnParcels', 20, 1],
      ]);
      await expectNoLeak(pool);
    }
    expect(rig.reports, 'only the failed load happened outside a call').toHaveLength(1);
  });

  test('a runaway is killed, and its worker replaced', async () => {
    const rig = await openRig(open, QUICK_KILL);
    for (const fault of Object.values(runaways)) {
      const before = await rig.pool.broadcast('identity');
      await fault.inject(rig, 0);
      expect(await rig.pool.broadcast('identity')).not.toEqual(before);
      await expectNoLeak(rig.pool);
    }
    expect(rig.reports).toEqual([]);
  });

  test('a death rejects the calls that had started there, and no others', async () => {
    const { pool, ledger } = await openRig(open, { concurrency: 2 });
    const { started, release } = latches();
    const doomed = pool.run('waitOn', [started, latch()], { worker: 0 });
    const spared = [1, 1].map((worker) => pool.run('waitOn', [started, release], { worker }));
    await reached(started, 3);
    // Records are reused newest first, so after these, their order is not that of the calls.
    const controller = new AbortController();
    const withdrawn = Array.from({ length: 20 }, () =>
      pool.run('identity', [], { worker: 1, signal: controller.signal }),
    );
    controller.abort();
    await Promise.allSettled(withdrawn);

    const fatal = pool.run('exit', [], { worker: 0, priority: 'high' });
    const order = [];
    const pinned = Array.from({ length: 20 }, (_, i) =>
      pool.run('identity', [], { worker: 0 }).then(() => order.push(i)),
    );
    await Promise.all([
      ...[doomed, fatal].map((call) => expect(call).rejects.toMatchObject(EXITED)),
      ...pinned,
      ledger.start(pool, 'forkTree', 20).done,
    ]);
    expect(order).toEqual([...order.keys()]);
    raise(release);
    await Promise.all(spared);
    await expectNoLeak(pool);
  });

  test('a death in a chain of thieves unwinds the whole chain', async () => {
    const { pool } = await openRig(open, { threads: 3 });
    const last = pool.tasks.inStolenFork('inStolenFork', latch(), 'exit', latch());
    await expect(last).rejects.toMatchObject(EXITED);
    const stopped = latch();
    const middle = pool.tasks.inStolenFork('abandonChild', latch(), 'fork', latch(), stopped);
    await expect(middle).rejects.toMatchObject(EXITED);
    expect(count(stopped)).toBe(1);
    await expectNoLeak(pool);
  });

  test('all workers may die at once, in maps and generators too', async () => {
    const { pool, ledger } = await openRig(open, { threads: 3 });
    const items = [...Array(100).keys()];
    const yielded = [];
    const drain = async (stream, into = []) => {
      for await (const item of stream) into.push(item);
    };
    const doomed = [
      pool.map('unlucky', items, { worker: 0 }),
      drain(pool.mapStream('unlucky', items, { worker: 1 })),
      drain(pool.iterate('unluckyItems', [], { worker: 2 }), yielded),
    ];
    await Promise.all(doomed.map((job) => expect(job).rejects.toMatchObject(EXITED)));
    expect(yielded).toEqual(items.slice(0, 13));
    await ledger.run(pool, [['calls', 50, 1]]);
    await expectNoLeak(pool);
  });

  test('queued calls run however many workers die between calls, and onError hears of each', async () => {
    const { pool, reports } = await openRig(open, { threads: 1 });
    await Promise.all([1, 2, 3, 4].map(() => pool.tasks.dieAfterwards()));
    await eventually(() => reports.length).toBe(4);
    await pool.tasks.rejectLater(false);
    await eventually(() => reports[4]).toMatchObject({ ...WORKER_EXIT, cause: { message: 'unhandled' } });
  });

  test.each(['lazy', 'eager'] as const)(
    'the stack may run out anywhere in a fork, with %s publication',
    async (publish) => {
      const rig = await openRig(open, { publish });
      const before = await rig.pool.broadcast('identity');
      for (let padding = 0; padding < 12; padding++) {
        await crashes['a stack overflow inside fork or join'].inject(rig, padding);
      }
      expect(await rig.pool.broadcast('identity')).toEqual(before);
      await expectNoLeak(rig.pool);
    },
  );

  test('a worker is replaced if code that was given up on resumes and never returns', async () => {
    const { pool, loading: progress, release } = await openRig(open, { threads: 1, ...QUICK_KILL });
    const words = regionOf(pool);
    let before: number;
    // On a busy machine the worker may answer so late that it is killed at once.
    do {
      before = await pool.tasks.identity();
      Atomics.store(progress, 0, 0);
      const controller = new AbortController();
      const call = pool.run('runAwayLate', [], { signal: controller.signal });
      await reached(progress);
      controller.abort();
      await expect(call).rejects.toMatchObject({ name: 'AbortError' });
      await eventually(() => census(words).live).toBe(0);
    } while ((await pool.tasks.identity()) !== before);
    raise(release);
    await reached(progress, 2);
    expect(await pool.tasks.identity()).not.toBe(before);
  });
});
