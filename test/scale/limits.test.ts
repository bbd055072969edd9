import { describe, expect, test } from 'vitest';
import {
  COMMONS,
  HEAP_USED,
  HEAP_WORDS,
  MAX_RECORDS,
  RECORDS_USED,
} from '../../packages/core/src/shared/layout.js';
import { expectNoLeak, regionOf } from '../faults/region.js';
import { EVERY_ROUTE, openCounted, shrunk } from '../stress/ledger.js';
import { backends } from '../support/backends.js';
import { backendNamed, openerOf } from '../support/variants.js';
import { exhaustRecords, flood, SCALE_TASKS } from './floods.js';

const MIX = shrunk(EVERY_ROUTE, 10);

// The soak fills the region with real work. Here most of it is set aside first.
describe.each(backends)('on $name', ({ name, open }) => {
  test('a spawn beyond the last record is refused, forks still run, and the records serve others afterwards', async () => {
    const pool = await open(SCALE_TASKS);
    const words = regionOf(pool);
    const records = Atomics.store(words, RECORDS_USED, MAX_RECORDS - 3000);
    // The count of pushes to the commons, about to wrap.
    Atomics.store(words, COMMONS + 1, -100);
    await exhaustRecords(pool, 3000, 2900);
    await expectNoLeak(pool, { records });
  });

  test('a call is refused while no record is free', async () => {
    const pool = await open(SCALE_TASKS);
    Atomics.store(regionOf(pool), RECORDS_USED, MAX_RECORDS - 100);
    const outcomes = await Promise.allSettled(Array.from({ length: 101 }, (_, i) => pool.tasks.echo(i)));
    expect(outcomes.slice(99)).toMatchObject([{ value: 99 }, { reason: { code: 'ERR_SKUA_LIMIT' } }]);
    expect(await pool.tasks.echo(1)).toBe(1);
  });

  test('values still travel when the heap is full', async () => {
    const { pool, ledger } = await openCounted(open, MIX);
    const heapWords = Atomics.store(regionOf(pool), HEAP_USED, HEAP_WORDS - 256);
    await ledger.run(pool, MIX);
    await expectNoLeak(pool, { heapWords });
  });

  test('every task runs once when every queue is full', async () => {
    const backend = await backendNamed(name);
    const tiny = { laneCapacity: 8, dequeCapacity: 2, fifoCapacity: 2 };
    const openTiny = openerOf(backend, (shape) => backend.create({ ...shape, ...tiny }));
    const { pool, ledger } = await openCounted(openTiny, MIX, { threads: 3 });
    await ledger.run(pool, MIX);
    await expectNoLeak(pool);
  });

  test('too many threads, too long a queue and too large a value get coded errors', async () => {
    await expect(open(SCALE_TASKS, { threads: 257 })).rejects.toMatchObject({
      code: 'ERR_SKUA_INVALID_OPTION',
    });
    const pool = await open(SCALE_TASKS, { maxQueue: 10 });
    await flood(pool, 10, undefined, () =>
      expect(pool.tasks.echo(0)).rejects.toMatchObject({ code: 'ERR_SKUA_QUEUE_FULL' }),
    );
    const tooLarge = { code: 'ERR_SKUA_LIMIT', message: expect.stringContaining('2 GiB') };
    await expect(pool.tasks.length(new Uint8Array(2 ** 31))).rejects.toMatchObject(tooLarge);
    await expect(pool.tasks.hugeResult()).rejects.toMatchObject(tooLarge);
    await expectNoLeak(pool);
  });
});
