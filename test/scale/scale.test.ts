import { describe, expect, test } from 'vitest';
import { QUEUE_SHAPE } from '../../packages/core/src/shared/layout.js';
import { expectNoLeak } from '../faults/region.js';
import { backends } from '../support/backends.js';
import { BUFFER_ALLOWANCE, BUFFER_SCENARIOS, flood, growthOf, SCALE_TASKS } from './floods.js';

describe.each(backends.map((backend, index) => ({ ...backend, index })))(
  'on $name',
  ({ name, share, index }) => {
    const shared = share(SCALE_TASKS);

    test('a million pending calls, which is more than the injector holds', async () => {
      const pool = await shared();
      await flood(pool, QUEUE_SHAPE.laneCapacity + 1000);
      await expectNoLeak(pool);
    });

    test('a million forks from one task', async () => {
      const pool = await shared();
      expect(await pool.tasks.forkMany(1e6)).toBe((1e6 * (1e6 - 1)) / 2);
      // Strides of a prime visit every handle, in no order that a stack favours.
      expect(await pool.tasks.forkMany(1e5, 7919)).toBe((1e5 * (1e5 - 1)) / 2);
      await expectNoLeak(pool);
    });

    test('forks nested 50,000 deep', async () => {
      expect(await (await shared()).tasks.nest(50_000)).toBe(50_000);
    });

    test('a 256 MiB argument', async () => {
      const bytes = new Uint8Array(2 ** 28);
      bytes[bytes.length - 1] = 42;
      expect(await (await shared()).tasks.lastByte(bytes)).toBe(42);
    });

    // Buffers never pass through a backend, so each takes one scenario here. The soak runs them all on each.
    const scenario = BUFFER_SCENARIOS[index % BUFFER_SCENARIOS.length];
    test(`memory is steady with a fresh shared buffer in all ${scenario}, while a worker is stuck`, async () => {
      expect(await growthOf(name, scenario, 2 * BUFFER_ALLOWANCE)).toBeLessThan(BUFFER_ALLOWANCE);
    });
  },
);

test('memory is steady under a stream of copied buffers', async () => {
  expect(await growthOf('sab', 'copies', 4 * BUFFER_ALLOWANCE)).toBeLessThan(BUFFER_ALLOWANCE / 2);
});
