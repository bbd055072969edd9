import { describe, expect, test } from 'vitest';
import { expectNoLeak } from '../faults/region.js';
import { checkGraphs, GRAPH_TASKS } from '../stress/graphs.js';
import { crossTheLap, LAP_TASKS } from '../stress/lap.js';
import { EVERY_ROUTE, type Mix, openCounted, THREAD_COUNTS } from '../stress/ledger.js';
import { backends } from '../support/backends.js';
import { Residency, report, scaled } from './report.js';

const TASKS_PER_POOL = scaled(1e9) / backends.length / THREAD_COUNTS.length;
const MIX: Mix = [...EVERY_ROUTE, ['forkTree', 500_000, 8]];
const GRAPHS = scaled(1000);

describe.each(backends)('on $name', ({ name, open }) => {
  test.each(THREAD_COUNTS)(
    'each task runs exactly once, in steady memory, on %d threads',
    async (threads) => {
      const { pool, ledger } = await openCounted(open, MIX, { threads });
      const residency = new Residency();
      let tasks = 0;
      for (let round = 0; round < 2 || tasks < TASKS_PER_POOL; round++) {
        tasks += await ledger.run(pool, MIX);
        residency.sample();
      }
      await expectNoLeak(pool);
      // A worker's young generation and its frames keep growing for as long as it gets its first large jobs.
      report(`${name}, ${threads} threads`, { tasks, ...residency.expectSteady(128 + 16 * threads) });
    },
  );

  test('random task graphs match sequential evaluation', async () => {
    const pool = await open(GRAPH_TASKS, { threads: 3, killAfter: Infinity });
    await checkGraphs(pool, 100, GRAPHS);
    await expectNoLeak(pool);
    report(name, { graphs: GRAPHS });
  });

  test('UTS T3L', async () => {
    const pool = await open(new URL('./uts-tasks.ts', import.meta.url));
    const nodes = await pool.tasks.t3l();
    const depth = Math.max(...(await pool.broadcast('deepest')));
    expect({ nodes, depth }).toEqual({ nodes: 111_345_631, depth: 17_844 });
    report(`${name}, T3L`, { nodes, levels: depth });
  });
});

// Handles never reach a backend.
test('handles stay good through a whole lap of serials', async () => {
  report('a lap of serials', { forks: await crossTheLap(await backends[0].open(LAP_TASKS)) });
});
