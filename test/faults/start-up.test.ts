import { describe, expect, test } from 'vitest';
import { backends } from '../support/backends.js';
import { block, latch, raise, reached } from '../support/latch.mjs';
import { backendNamed, openerOf } from '../support/variants.js';
import { closeDuringStartUp, EXITED, openRig, WORKER_EXIT } from './catalogue.js';
import { expectNoLeak } from './region.js';

describe.each(backends)('on $name', ({ name, open }) => {
  test('a module that stops loading is tried three times, and again for the next call', async () => {
    const { pool, failures, reports } = await openRig(open, { threads: 1 });
    Atomics.store(failures, 0, 100);
    const taken = latch();
    const fatal = pool.tasks.announce('exit', taken);
    // Blocked, this thread cannot hear of the death before the other calls are queued.
    block(taken);
    const outcomes = await Promise.allSettled([
      fatal,
      pool.run('identity'),
      pool.run('identity', [], { worker: 0 }),
    ]);
    const stranded = { reason: { ...WORKER_EXIT, cause: { code: 'ERR_SKUA_MODULE_LOAD' } } };
    expect(outcomes).toMatchObject([{ reason: EXITED }, stranded, stranded]);
    expect(reports).toHaveLength(3);
    expect(Atomics.exchange(failures, 0, 0)).toBe(97);
    expect(await pool.tasks.leaf(0)).toBe(1);
    await expectNoLeak(pool);
  });

  test.each([false, true])('close during start-up settles everything, with force: %s', async (force) => {
    await closeDuringStartUp(await openRig(open, { threads: 1 }), force);
  });

  test('a forced close ends a worker that never finishes loading', async () => {
    const { pool, hold, loading } = await openRig(open, { threads: 1 });
    raise(hold);
    await expect(pool.tasks.exit()).rejects.toMatchObject(EXITED);
    await reached(loading);
    const started = performance.now();
    await pool.close({ force: true });
    expect(performance.now() - started, 'well before the module gives up').toBeLessThan(20_000);
  });

  test('one failed load rejects createPool while the others are loading', async () => {
    const failures = latch();
    raise(failures);
    await expect(openRig(open, { threads: 3, workerData: { failures } })).rejects.toMatchObject({
      code: 'ERR_SKUA_MODULE_LOAD',
      message: 'The module failed to load.',
    });
  });

  test('queues beyond repair reject every call and close the pool', async () => {
    const backend = await backendNamed(name);
    const { pool } = await openRig(
      openerOf(backend, (shape) => {
        const queues = backend.create(shape);
        return Object.create(queues, { recover: { value: (worker) => queues.recover(worker) && false } });
      }),
    );
    const started = latch();
    const running = pool.run('blockOn', [started, latch()], { worker: 1 });
    await reached(started);
    const calls = [
      running,
      pool.run('identity', [], { worker: 1 }),
      pool.tasks.exit(),
      pool.tasks.identity(),
    ];
    expect(await Promise.allSettled(calls)).toMatchObject(calls.map(() => ({ reason: WORKER_EXIT })));
    await expect(pool.tasks.identity()).rejects.toMatchObject({ code: 'ERR_SKUA_CLOSED' });
    await pool.close();
  });
});
