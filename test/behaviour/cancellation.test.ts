import { getEventListeners } from 'node:events';
import { describe, expect, test } from 'vitest';
import { block, count, latch, latches, raise, reached } from '../support/latch.mjs';
import {
  abortable,
  backends,
  coded,
  collect,
  expectIdle,
  isPending,
  layouts,
  neverKill,
  occupy,
  range,
  reasonOf,
  taskModule,
} from './setup.js';
import { endless } from './tasks/cancellation.mjs';

const module = taskModule('cancellation');

describe.each(layouts)('cancelling on $name, $threads threads, $publish', ({ share, options }) => {
  const shared = share(module, { ...options, ...neverKill });

  async function expectToStop(name: string, ...args: unknown[]) {
    const pool = await shared();
    const { started, stopped } = latches();
    const abort = abortable(pool, name, [...args, started, stopped]);
    await reached(started);
    expect([await abort(), count(stopped)]).toEqual(['enough', 1]);
    await expectIdle(pool);
  }

  test.each([
    'pollUntilCancelled',
    'listenUntilCancelled',
    'sleepWithSignal',
    'yieldUntilCancelled',
    'pollInFork',
    'listenInGrandchild',
    'pollInForkOfSpawn',
    'leaveListener',
    'mapUntilCancelled',
    ...(options.threads > 1 ? ['pollInStolenFork'] : []),
  ])('reaches %s', (name) => expectToStop(name));

  test.each(Object.keys(endless))('stops endless %s', (name) => expectToStop('runEndless', name));

  test('at any moment, harms no other call', async () => {
    const pool = await shared();
    const aborts = [];
    const live = [];
    for (const index of range(120)) {
      aborts.push(abortable(pool, 'runEndless', [index % 2 ? 'forks' : 'spawns', latch(), latch()]));
      live.push(pool.tasks.fib(12));
      // Every third round cancels a call from the middle of the queue, and every fifth lets the calls start.
      if (index % 3 === 0) aborts[(index * 7) % aborts.length]();
      if (index % 5 === 0) await isPending(live.at(-1));
    }
    expect(new Set(await Promise.all(aborts.map((abort) => abort())))).toEqual(new Set(['enough']));
    expect(new Set(await Promise.all(live))).toEqual(new Set([144]));
    await expectIdle(pool);
  });
});

describe.each(backends)('cancelling on $name', ({ share }) => {
  const shared = share(module, { threads: 1, ...neverKill });

  test('before the call rejects with the reason, and runs nothing', async () => {
    const pool = await shared();
    const runs = latch();
    for (const reason of [undefined, null, 0, new Error('mine')]) {
      const signal = AbortSignal.abort(reason);
      await expect(pool.run('tick', [runs], { signal })).rejects.toBe(signal.reason);
      await expect(pool.iterate('tick', [runs], { signal }).next()).rejects.toBe(signal.reason);
    }
    await expectIdle(pool);
    expect(count(runs)).toBe(0);
  });

  test.each([
    ['first to last', [0, 1, 2, 3]],
    ['last to first', [3, 2, 1, 0]],
    ['out of order', [2, 0, 3, 1]],
  ])('queued calls, %s, rejects them at once and strands no other', async (_, order) => {
    const pool = await shared();
    const release = await occupy(pool);
    const runs = latch();
    const kinds = [{}, { worker: 0 }, { priority: 'high' }, { priority: 'low', timeout: 1 }];
    const aborts = kinds.map((options) => abortable(pool, 'tick', [runs], options));
    const others = [];
    for (const index of order) {
      expect(await aborts[index]()).toBe('enough');
      others.push(pool.run('echo', [index], { ...kinds[index], timeout: undefined }));
    }
    await release();
    expect([await Promise.all(others), count(runs)]).toEqual([order, 0]);
  });

  test.each(['hold', 'wait', 'failAfter'])(
    'a running %s rejects at once, and its outcome is dropped',
    async (name) => {
      const pool = await shared();
      const { started, release } = latches();
      await pool.tasks.keep(started, release, 'late');
      const abort = abortable(pool, 'withKept', [name]);
      await reached(started);
      expect(await abort()).toBe('enough');
      const next = pool.tasks.echo('next');
      raise(release);
      expect(await next).toBe('next');
      await expectIdle(pool);
    },
  );

  test.each(['hold', 'wait'])('a running %s with shared memory rejects once it has stopped', async (name) => {
    const pool = await shared();
    const { started, release } = latches();
    const abort = abortable(pool, name, [started, release]);
    await reached(started);
    expect(await isPending(abort())).toBe(true);
    raise(release);
    expect(await abort()).toBe('enough');
  });

  test('drops the forks and spawns that have not started', async () => {
    const pool = await shared();
    const { started, release, runs } = latches();
    const abort = abortable(pool, 'queueChildren', [started, release, runs]);
    await reached(started);
    abort();
    raise(release);
    expect([await abort(), count(runs)]).toEqual(['enough', 0]);
  });

  test('a call whose result is on its way rejects, and the next one is unharmed', async () => {
    const pool = await shared();
    const runs = latch();
    const abort = abortable(pool, 'tick', [runs]);
    const next = pool.tasks.tick(runs);
    block(runs, 2);
    expect([await abort(), await next]).toEqual(['enough', 2]);
  });

  test('a settled call leaves no listener, and a later abort does nothing', async () => {
    const pool = await shared();
    const controller = new AbortController();
    const { signal } = controller;
    await Promise.allSettled([
      ...range(50).map(() => pool.run('echo', [1], { signal })),
      pool.run('fail', ['no'], { signal }),
      pool.run('echo', [() => {}], { signal }),
      pool.map('echo', [1], { signal }),
      pool.map('echo', [], { signal }),
      pool.map('fail', [1], { signal }),
      collect(pool.mapStream('echo', [1], { signal })),
      collect(pool.iterate('list', [1], { signal })),
    ]);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    const next = pool.tasks.fib(20);
    controller.abort();
    expect(await next).toBe(6765);
  });

  test('one signal cancels any number of calls', async () => {
    const pool = await shared();
    const controller = new AbortController();
    const { signal } = controller;
    const { started, stopped } = latches();
    const calls = range(5000).map(() =>
      reasonOf(pool.run('pollUntilCancelled', [started, stopped], { signal })),
    );
    await reached(started);
    controller.abort('all');
    expect(new Set(await Promise.all(calls))).toEqual(new Set(['all']));
    expect(count(stopped)).toBe(count(started));
  });

  test('a timeout cancels the task and names it', async () => {
    const pool = await shared();
    for (const name of ['pollUntilCancelled', 'listenInGrandchild']) {
      const reason = await reasonOf(pool.run(name, [latch(), latch()], { timeout: 2 }));
      expect(reason).toMatchObject({ name: 'TimeoutError', ...coded('TIMEOUT', name) });
    }
    await expectIdle(pool);
  });

  test('a timeout counts from the start, and a deadline from now', async () => {
    const pool = await shared();
    const release = await occupy(pool);
    const { started, stopped } = latches();
    const timed = reasonOf(pool.run('pollUntilCancelled', [started, stopped], { timeout: 1 }));
    const deadline = await reasonOf(pool.run('echo', [1], { signal: AbortSignal.timeout(20) }));
    expect([deadline.name, await isPending(timed)]).toEqual(['TimeoutError', true]);
    await release();
    expect((await timed).name).toBe('TimeoutError');
  });
});
