import { describe, expect, test } from 'vitest';
import { HEAP_USED, HEAP_WORDS, MAX_RECORDS } from '../../packages/core/src/shared/layout.js';
import { expectNoLeak, regionOf } from '../faults/region.js';
import {
  BUFFER_ALLOWANCE,
  BUFFER_SCENARIOS,
  exhaustRecords,
  flood,
  growthOf,
  SCALE_TASKS,
} from '../scale/floods.js';
import { backends } from '../support/backends.js';
import { Residency, report, scaled } from './report.js';

const POOLS = scaled(1000);
const BUFFERS = scaled(2000);
const MAX_CALLS = 2_000_000;

test('a thousand pools open and close in steady memory, the backends taking turns', async () => {
  const residency = new Residency();
  for (let i = 0; i < POOLS; i++) {
    const pool = await backends[i % backends.length].createPool(SCALE_TASKS);
    expect(await pool.tasks.forkMany(100)).toBe(4950);
    await pool.close();
    if (i % 10 === 0) residency.sample();
  }
  report('in turn', { pools: POOLS, ...residency.expectSteady(50) });
});

describe.each(backends)('on $name', ({ name }) => {
  test.each(BUFFER_SCENARIOS)('memory is steady with a fresh shared buffer in all %s', async (scenario) => {
    const growth = await growthOf(name, scenario, BUFFERS);
    expect(growth).toBeLessThan(BUFFER_ALLOWANCE);
    report(name, { [`fresh buffers of 1 MiB in ${scenario}`]: BUFFERS, 'MiB of growth at most': growth });
  });
});

// These limits are core's own, so one backend is enough.
describe.each(backends.slice(0, 1))('on $name', ({ name, open }) => {
  test('the limits on records and on outstanding calls', async () => {
    const pool = await open(SCALE_TASKS);
    const spawns = await exhaustRecords(pool, MAX_RECORDS, 1000);
    await flood(pool, MAX_CALLS - pool.threads, undefined, () =>
      expect(pool.tasks.echo(0)).rejects.toMatchObject({ code: 'ERR_SKUA_QUEUE_FULL' }),
    );
    await expectNoLeak(pool);
    report(name, {
      'spawns before the records ran out': spawns,
      'calls outstanding at the limit': MAX_CALLS,
    });
  });

  test('pending arguments may outgrow the heap', async () => {
    const pool = await open(SCALE_TASKS);
    const text = 'x'.repeat(60_000);
    await flood(pool, 12_000, () => text);
    expect(HEAP_WORDS - regionOf(pool)[HEAP_USED], 'words left in the heap').toBeLessThan(text.length / 2);
    await expectNoLeak(pool);
  });
});
