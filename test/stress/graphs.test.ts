import { describe, test } from 'vitest';
import { expectNoLeak } from '../faults/region.js';
import { backends } from '../support/backends.js';
import { checkGraphs, GRAPH_TASKS } from './graphs.js';

describe.each(backends)('on $name, random task graphs match sequential evaluation', ({ open }) => {
  test.each([
    { threads: 1, publish: 'lazy' },
    { threads: 2, publish: 'lazy' },
    { threads: 3, publish: 'eager' },
  ] as const)('with $threads threads and $publish publication', async (options) => {
    const pool = await open(GRAPH_TASKS, { ...options, killAfter: Infinity });
    await checkGraphs(pool, options.threads, 60);
    await expectNoLeak(pool);
  });
});
