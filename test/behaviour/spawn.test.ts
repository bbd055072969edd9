import { describe, expect, test } from 'vitest';
import { count, latch, latches, raise, reached } from '../support/latch.mjs';
import { expectIdle, isPending, lazyLayouts, range, taskModule } from './setup.js';
import * as plain from './tasks/spawns.mjs';

function spawnsWork(getTasks: () => Promise<typeof plain>) {
  test('trees, rows and chains of spawns give the sequential result', async () => {
    const tasks = await getTasks();
    expect(await tasks.skynet(0, 1000)).toBe(499_500);
    expect(await tasks.spawnMany(10_000)).toEqual(range(10_000));
    expect(await tasks.spawnChain(500)).toBe(500);
  });

  test('spawns mix with forks and callbacks', async () => {
    const tasks = await getTasks();
    expect(await tasks.spawnForkers()).toEqual([55, 610, 89]);
    expect(await tasks.spawnInCallback()).toBe('from a callback');
  });

  test('a failed spawn rejects its own promise alone', async () => {
    expect(await (await getTasks()).settleSiblings()).toEqual([1, 'at once', 'later', 4]);
  });

  test('waiting spawns take no slot', async () => {
    expect(await (await getTasks()).spawnAllAtOnce(50)).toBe(50);
  });

  test('currentTask survives await', async () => {
    expect(await (await getTasks()).sameTaskAfterAwait()).toEqual([true, true, false, false]);
  });

  test('yieldNow lets timers fire', async () => {
    expect(await (await getTasks()).yieldToTimer()).toBe('fired');
  });
}

describe('spawns outside a pool', () => spawnsWork(async () => plain));

describe.each(lazyLayouts)('spawns on $name, $threads threads', ({ share, options }) => {
  const shared = share(taskModule('spawns'), options);
  spawnsWork(async () => (await shared()).tasks);

  test('a call settles only after the spawns that it left behind', async () => {
    const pool = await shared();
    const { started, release } = latches();
    const call = pool.tasks.leaveWaiting(started, release);
    await reached(started);
    expect(await isPending(call)).toBe(true);
    raise(release);
    expect(await call).toBe('left');
  });

  test("a spawn's unhandled error fails its parent, and spares the worker", async () => {
    const pool = await shared();
    const threads = await pool.broadcast('thread', []);
    await expect(pool.tasks.leaveFailing()).rejects.toThrow('nobody listened');
    await expect(pool.tasks.failWhileAwaitingAnother()).rejects.toThrow('first');
    expect(await pool.tasks.handleLate()).toBe('handled late');
    expect(await pool.broadcast('thread', [])).toEqual(threads);
  });

  test('an error that escapes stops the running spawns before the call rejects', async () => {
    const pool = await shared();
    const stopped = latch();
    await expect(pool.tasks.throwOverRunningSpawn(stopped)).rejects.toThrow('the parent failed');
    expect(count(stopped)).toBe(1);
    await expectIdle(pool);
  });

  if (options.threads === 1) {
    test('an error that escapes drops the unstarted spawns', async () => {
      const runs = latch();
      await expect((await shared()).tasks.throwAfterSpawning(runs)).rejects.toThrow('the parent failed');
      expect(count(runs)).toBe(0);
    });

    test('yieldNow lets queued spawns go first', async () => {
      expect(await (await shared()).tasks.yieldToSpawns()).toBe(200);
    });
  }

  if (options.threads > 1) {
    test("a blocked worker's spawns are taken by the others", async () => {
      const { tasks } = await shared();
      for (const spawns of [1, 3, 10_000]) expect(await tasks.blockOverSpawns(spawns)).toBe(spawns);
    });
  }
});
