import { fileURLToPath } from 'node:url';
import * as mutex from '@skua/mutex/queues';
import * as sab from '@skua/sab/queues';
import { describe, expect, test } from 'vitest';
import { AUDIT_EPOCH, CANCEL_EPOCH } from '../../packages/core/src/shared/layout.js';
import { crashes, openRig, QUICK_KILL, runaways } from '../faults/catalogue.js';
import { expectNoLeak, regionOf } from '../faults/region.js';
import { backends } from '../support/backends.js';
import { latches, raise, reached } from '../support/latch.mjs';
import { openerOf } from '../support/variants.js';
import { crossTheLap, LAP_TASKS } from './lap.js';
import { EVERY_ROUTE, openCounted, runsOf, shrunk } from './ledger.js';

const WRAPS = [2 ** 31, 2 ** 32];

// The addon's positions are crossbeam's, which are 64 bits wide.
describe.each(Object.entries({ sab, mutex }))('on %s', (_, { createBackend }) => {
  test.each(WRAPS)('queue positions cross %d', async (wrap) => {
    const mix = shrunk(EVERY_ROUTE, 10);
    const open = openerOf(createBackend({ origin: wrap - 20 }));
    const { pool, ledger } = await openCounted(open, mix, { threads: 3, publish: 'eager' });
    await ledger.run(pool, mix);
    await expectNoLeak(pool);
  });
});

describe.each(backends)('on $name', ({ open }) => {
  test.each([
    ['cancel', CANCEL_EPOCH, crashes['an owner dying while its spawn runs elsewhere'], {}],
    ['audit', AUDIT_EPOCH, runaways['a killed runaway'], QUICK_KILL],
  ])('recovery works as the %s epoch wraps', async (_, epoch, fault, options) => {
    const rig = await openRig(open, options);
    const words = regionOf(rig.pool);
    for (const wrap of WRAPS) {
      Atomics.store(words, epoch, wrap - 1);
      await fault.inject(rig, 0);
      await expectNoLeak(rig.pool);
    }
  });

  test('a call runs once though stale ids in the queue have come round to equal its own', async () => {
    const { pool, ledger } = await openRig(open, { threads: 1 });
    const { started, release } = latches();
    const blocker = pool.tasks.blockOn(started, release);
    await reached(started);
    // Each withdrawn call leaves an id behind, and hands its record to the next, a generation on.
    for (let i = 0; i < 2048; i++) {
      const controller = new AbortController();
      pool.run('leaf', [0], { signal: controller.signal }).catch(() => {});
      controller.abort();
    }
    const live = pool.tasks.leaf(1);
    raise(release);
    await Promise.all([blocker, live]);
    await pool.tasks.identity();
    expect([...ledger.entries.subarray(0, 2)].map(runsOf)).toEqual([0, 1]);
    await expectNoLeak(pool);
  });

  test.each([1, 2])('handles stay good when the serials run out, with %d threads', async (threads) => {
    const execArgv = ['--require', fileURLToPath(new URL('./late-serial.cjs', import.meta.url))];
    const pool = await open(LAP_TASKS, { threads, execArgv });
    expect(await crossTheLap(pool)).toBeLessThan(200_000);
    await expectNoLeak(pool);
  });
});
