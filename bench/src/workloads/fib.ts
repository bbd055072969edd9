import * as plain from '../kernels/recursion.js';
import { BACKENDS, EAGER_BACKENDS } from '../plan/contenders.js';
import { type Definition, on } from './definition.js';
import { callBatches, descend } from './flat-split.js';

const WARM_N = 24;
const PEER_LEVELS = 5;

function fib(id: string, n: number, answer: number, forks: number, lineup: Definition['lineup']): Definition {
  const timed = (run: (n: number) => unknown) => ({ run: () => run(n), warm: () => run(WARM_N) });
  return {
    id,
    title: `fib(${n})`,
    description: 'A fork at every level, with no cutoff: nearly all of the time is the cost of forking.',
    ops: forks,
    unit: 'fork',
    params: { n },
    answer: String(answer),
    lineup,
    sequential: () => timed(plain.fib),
    async pooled(stage) {
      if (!stage.isPeer) return timed((await stage.skua()).tasks.fib);
      const caller = await stage.caller();
      const split = (top: number) => descend([top], PEER_LEVELS, (n) => [n - 1, n - 2]).map((n) => [[n]]);
      return {
        ...timed((top) => callBatches(caller, 'fibBatch', split(top))),
        settings: `${2 ** PEER_LEVELS} subtrees, a call each`,
      };
    },
  };
}

export const workloads: Definition[] = [
  fib('fib', 35, 9_227_465, 14_930_351, ({ sweep, most, peers }) => [
    ...on(sweep, ...BACKENDS, 'sab-again'),
    ...on(most, ...peers),
  ]),
  fib('fib-30', 30, 832_040, 1_346_268, ({ sweep }) => on(sweep, ...BACKENDS, ...EAGER_BACKENDS)),
  {
    id: 'fib-3-args',
    title: 'fib(30) with three arguments',
    description: 'The same recursion, with three numbers carried by each fork.',
    ops: 1_346_268,
    unit: 'fork',
    answer: '1860498',
    lineup: ({ thorough }) => on(1, ...(thorough ? BACKENDS : ['sab'])),
    sequential: () => ({ run: () => plain.lucas(30, 2, 1) }),
    async pooled(stage) {
      const pool = await stage.skua();
      return { run: () => pool.tasks.lucas(30, 2, 1) };
    },
  },
];
