import { describe, expect, test } from 'vitest';
import { latch, reached } from '../support/latch.mjs';
import { collect, occupy, parallelLayouts, range, taskModule } from './setup.js';
import { spreaders } from './tasks/scheduling.mjs';

describe.each(parallelLayouts)('spreading on $name, $threads threads, $publish', ({ share, options }) => {
  const shared = share(taskModule('scheduling'), options);
  const { threads } = options;

  test.each(Object.keys(spreaders))('%s reach every worker', async (name) => {
    const { tasks } = await shared();
    for (let round = 0; round < 5; round++) expect(await tasks.spread(name, threads)).toBe(threads);
  });

  test('forks spread right after a call that was a storm of tiny ones', async () => {
    const pool = await shared();
    await pool.broadcast('setNumericLatch', [latch()]);
    const calls = [pool.run('fib', [24], { worker: 0 }), pool.run('spreadNumeric', [threads], { worker: 0 })];
    expect(await Promise.all(calls)).toEqual([46_368, undefined]);
  });

  test('a fork made in a storm is published while the storm goes on', async () => {
    expect(await (await shared()).tasks.stormUntilStolen()).toBe(1);
  });

  test('forks made while every worker was busy are taken by the first that comes free', async () => {
    const pool = await shared();
    const release = await occupy(pool, range(threads).slice(1));
    const forked = latch();
    const call = pool.tasks.forkThenBlock(forked, 10);
    await reached(forked);
    await release();
    expect(await call).toBe(10);
  });

  test('calls wake as many workers as they need', async () => {
    const { tasks } = await shared();
    for (let round = 0; round < 50; round++) {
      const here = latch();
      const workers = await Promise.all(range(threads).map(() => tasks.rendezvous(here, threads)));
      expect(workers.sort()).toEqual(range(threads));
    }
  });

  test('calls queued behind a long one run elsewhere', async () => {
    const { tasks } = await shared();
    const runs = latch();
    const [long] = await Promise.all([
      tasks.rendezvous(runs, 301),
      ...range(300).map(() => tasks.tick(runs)),
    ]);
    expect(range(threads)).toContain(long);
  });

  test('the items of a short map or stream reach every worker', async () => {
    const pool = await shared();
    const items = () => range(threads).fill(latch());
    const mapped = await pool.map('rendezvous', items(), { args: [threads] });
    const streamed = await collect(pool.mapStream('rendezvous', items(), { args: [threads] }));
    expect([mapped.sort(), streamed.sort()]).toEqual([range(threads), range(threads)]);
  });
});
