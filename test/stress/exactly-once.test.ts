import { describe, expect, test } from 'vitest';
import { expectNoLeak } from '../faults/region.js';
import { backends } from '../support/backends.js';
import { EVERY_ROUTE, openCounted, sizeOf, THREAD_COUNTS } from './ledger.js';

const ROUNDS = 2;

test('these tests count at least ten million tasks', () => {
  expect(backends.length * THREAD_COUNTS.length * ROUNDS * sizeOf(EVERY_ROUTE)).toBeGreaterThan(1e7);
});

describe.each(backends)('on $name, each task runs exactly once', ({ open }) => {
  test.each([
    ...THREAD_COUNTS.map((threads) => ({ threads, publish: 'lazy', concurrency: 1 }) as const),
    { threads: 3, publish: 'eager', concurrency: 4 } as const,
  ])('with $threads threads and $publish publication', async (options) => {
    const { pool, ledger } = await openCounted(open, EVERY_ROUTE, options);
    for (let round = 0; round < ROUNDS; round++) await ledger.run(pool, EVERY_ROUTE);
    await expectNoLeak(pool);
  });
});
