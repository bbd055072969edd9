/** Work that is said not to suit work stealing. */
import { churnRange, roundsFor, total } from '../kernels/arithmetic.js';
import { chain } from '../kernels/recursion.js';
import { BACKENDS, EAGER_BACKENDS } from '../plan/contenders.js';
import { type Definition, on, trial } from './definition.js';
import { callBatches, ranges } from './flat-split.js';

const EVEN_ITEMS = 20_000;
const LINKS = 10_000;
const MICROSECOND = roundsFor(1000);

const wrapped = (sum: number) => sum | 0;

const EVEN = {
  ops: EVEN_ITEMS,
  unit: 'item',
  sequential: () => ({ run: () => churnRange(0, EVEN_ITEMS, MICROSECOND) }),
};

function taskSize(taskNs: number): Definition {
  const tasks = Math.min(2 ** 16, 2 ** Math.round(Math.log2(16e6 / taskNs)));
  const rounds = roundsFor(taskNs);
  const timing = { timeMs: 30 };
  return {
    id: `size-${taskNs}`,
    title: `Tasks of about ${taskNs < 1000 ? `${taskNs} ns` : taskNs < 1e6 ? `${taskNs / 1000} µs` : '1 ms'}`,
    description: 'A balanced tree of forks with one task at each leaf, against a plain loop over the tasks.',
    ops: tasks,
    unit: 'task',
    params: { taskNs },
    lineup: ({ most }) => on(most, ...BACKENDS, ...EAGER_BACKENDS),
    sequential: () => ({ ...timing, run: () => churnRange(0, tasks, rounds) }),
    async pooled(stage) {
      const pool = await stage.skua();
      return { ...timing, run: () => pool.tasks.churnTree(0, tasks, rounds) };
    },
  };
}

export const workloads: Definition[] = [
  ...[10, 100, 1000, 10_000, 100_000, 1_000_000].map(taskSize),
  {
    ...EVEN,
    id: 'even',
    title: 'Evenly divisible work',
    description:
      'Equal items of about 1 µs, through parallelReduce. Peers get one equal share for each worker.',
    lineup: ({ most, peers }) => on(most, ...BACKENDS, ...peers),
    async pooled(stage) {
      if (!stage.isPeer) {
        const { tasks } = await stage.skua();
        return trial({ run: () => tasks.churnAll(EVEN_ITEMS, MICROSECOND), answer: wrapped });
      }
      const caller = await stage.caller();
      const shares = ranges(EVEN_ITEMS, stage.threads).map((range) => [[...range, MICROSECOND]]);
      return trial({ run: () => callBatches(caller, 'churnBatch', shares), answer: wrapped });
    },
  },
  {
    ...EVEN,
    id: 'even-static',
    title: 'Evenly divisible work, split by hand',
    description: 'The same items as one call for each worker, with no forks and nothing to steal.',
    lineup: ({ most }) => on(most, 'sab'),
    async pooled(stage) {
      const { tasks } = await stage.skua();
      const shares = ranges(EVEN_ITEMS, stage.threads);
      return trial({
        run: () => Promise.all(shares.map(([lo, hi]) => tasks.churnRange(lo, hi, MICROSECOND))),
        answer: (sums) => wrapped(total(sums)),
      });
    },
  },
  {
    id: 'chain',
    title: 'A strict chain',
    description: 'Each fork of about 1 µs needs the result of the last, so nothing can run in parallel.',
    ops: LINKS,
    unit: 'fork',
    lineup: ({ most }) => on(most, ...BACKENDS),
    sequential: () => ({ run: () => chain(LINKS, MICROSECOND) }),
    async pooled(stage) {
      const { tasks } = await stage.skua();
      return { run: () => tasks.chain(LINKS, MICROSECOND) };
    },
  },
];
