import { PassThrough } from 'node:stream';
import { sharedArray } from '@skua/core';
import { describe, expect, test } from 'vitest';
import { count, latch, latches, raise, reached } from '../support/latch.mjs';
import {
  abortable,
  backends,
  coded,
  collect,
  isPending,
  occupy,
  range,
  reasonOf,
  taskModule,
} from './setup.js';

const module = taskModule('lifecycle');

describe.each(backends)('close on $name', ({ open }) => {
  test('finishes all that was accepted, refuses the rest, and may be repeated', async () => {
    const closed = latch();
    const pool = await open(module, { workerData: { closed } });
    const release = await occupy(pool);
    const accepted = Promise.all([
      pool.tasks.fib(15),
      pool.run('doubleBySpawn', [2], { worker: 1, priority: 'low' }),
      pool.broadcast('where', []),
      pool.map('doubleUnevenly', range(300)).then((results) => results.length),
      collect(pool.mapStream('echo', range(5), { window: 1 })),
      collect(pool.iterate('count', [5], { window: 1 })),
    ]);
    const closing = Promise.all([pool.close(), pool[Symbol.asyncDispose](), pool.close({ timeout: 60_000 })]);

    async function expectRefusals() {
      const streams = [pool.mapStream('echo', [1]).next(), pool.iterate('count', [1]).next()];
      const calls = [pool.tasks.echo(1), pool.map('echo', [1]), pool.broadcast('echo', [1]), ...streams];
      for (const reason of await Promise.all(calls.map(reasonOf)))
        expect(reason).toMatchObject(coded('CLOSED'));
    }

    await expectRefusals();
    expect([await isPending(closing), count(closed)]).toEqual([true, 0]);
    await release();
    expect(await accepted).toEqual([610, 4, [0, 1], 300, range(5), range(5)]);
    await closing;
    await expectRefusals();
    await pool.close({ force: true });
    expect(count(closed)).toBe(2);
    expect(pool.stats()).toMatchObject({ queued: 0, running: 0, failed: 0 });
  });

  test.each([
    ['force', (pool) => pool.close({ force: true })],
    ['the end of a timeout', (pool) => pool.close({ timeout: 5 })],
    ['force after a graceful start', (pool) => Promise.all([pool.close(), pool.close({ force: true })])],
  ])('by %s rejects work in every state, and stops it', async (_, close) => {
    const pool = await open(module, { concurrency: 2, maxQueue: 6 });
    const { started, beats, produced, runs } = latches();
    const paused = pool.iterate('count', [Infinity, produced], { window: 1, worker: 1 });
    await reached(produced);
    const running = [
      pool.run('hang', [started], { worker: 1 }),
      pool.run('spin', [started, beats], { worker: 0 }),
    ];
    await reached(started, 2);
    const waiting = [
      pool.run('tick', [runs], { worker: 0 }),
      pool.broadcast('echo', [1]),
      pool.mapStream('echo', new PassThrough()).next(),
      pool.map('tick', range(500).fill(runs), { worker: 0 }),
    ];
    const reasons = Promise.all([...running, ...waiting].map(reasonOf));
    await close(pool);
    const beatsAtClose = count(beats);
    for (const reason of [...(await reasons), await reasonOf(collect(paused))]) {
      expect(reason).toMatchObject(coded('CLOSED'));
    }
    expect([count(runs), count(beats)]).toEqual([0, beatsAtClose]);
    expect(pool.stats()).toMatchObject({ queued: 0, running: 0 });
  });

  test('is not held up by a cancelled runaway', async () => {
    const pool = await open(module, { threads: 1, killAfter: 5 });
    const started = latch();
    const abort = abortable(pool, 'spin', [started]);
    await reached(started);
    const closing = pool.close();
    expect(await abort()).toBe('enough');
    await closing;
  });

  test('keeps the results that streams have yet to hand over', async () => {
    const pool = await open(module, { threads: 1 });
    const streams = [pool.mapStream('echo', range(3)), pool.iterate('count', [3])];
    await pool.close();
    expect(await Promise.all(streams.map((stream) => collect(stream)))).toEqual([range(3), range(3)]);
  });

  test("runs a worker's hooks, last first, and reports one that fails", async () => {
    const errors = [];
    const pool = await open(module, { threads: 1, onError: (error) => errors.push(error.message) });
    const order = sharedArray(Int32Array, 3);
    await pool.tasks.addHooks(order);
    await expect(pool.tasks.addBadHook()).rejects.toMatchObject(coded('INVALID_ARGUMENT', 'onShutdown'));
    await pool.close();
    expect([[...order], errors]).toEqual([[3, 2, 1], ['a hook failed']]);
  });
});

describe('close', () => {
  const { open } = backends[0];

  test('waits for a hook, but only until its timeout', async () => {
    const [patient, hurried] = await Promise.all([
      open(module, { threads: 1 }),
      open(module, { threads: 1 }),
    ]);
    const release = latch();
    await Promise.all([patient.tasks.addStuckHook(release), hurried.tasks.addStuckHook(release)]);
    const closing = patient.close();
    await hurried.close({ timeout: 1 });
    expect(await isPending(closing)).toBe(true);
    raise(release);
    await closing;
  });

  test('with invalid options leaves the pool open', async () => {
    const pool = await open(module, { threads: 1 });
    for (const options of [{ force: 1 }, { timeout: -1 }, { timeout: '5' }, { forced: true }, true, null]) {
      await expect(pool.close(options)).rejects.toMatchObject(coded('INVALID_OPTION', 'close'));
    }
    expect(await pool.tasks.echo(1)).toBe(1);
  });
});
