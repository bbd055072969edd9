import { crewOf } from '../bare/crew.js';
import type { Tally } from '../bare/executor.js';
import { skewedPlan, type TreePlan } from '../bare/trees.js';
import { total } from '../kernels/arithmetic.js';
import { LEAVES, skewed } from '../kernels/skewed.js';
import { BARE_BACKENDS } from '../plan/contenders.js';
import type { Stage } from '../pools/stage.js';
import { type Definition, on, trial } from './definition.js';

const BINARY_LEAVES = 2 ** 17;
const SLEEPERS = 32;
const SLEEPING_LEAVES = 1600;
const SLEEP_MS = 1;

const COMPARED = ['bare-sab', 'locked-fifo', 'static-shards'];
const THIEVES = ['steal-one', 'fixed-victim'];
const TUNINGS = ['unpadded', 'no-backoff'];

/** The sum over the first `leaves` leaves, which is the same in a tree of any shape. */
const answerFor = (leaves: number) => String(skewed(0, leaves) >>> 0);

/** The queues have room for the whole tree, since a FIFO runs it level by level. */
async function runTree(stage: Stage, plan: TreePlan, warmPlan: TreePlan, capacity: number) {
  const crew = await crewOf(stage, capacity);
  const rounds: Tally[][] = [];
  const mean = (figure: (tallies: Tally[]) => number) => total(rounds.map(figure)) / rounds.length;
  const each = (tallies: Tally[], name: keyof Tally) => tallies.map((tally) => tally[name]);
  return trial({
    run: () => crew.run(plan),
    warm: () => crew.run(warmPlan),
    answer(tallies) {
      rounds.push(tallies);
      return total(each(tallies, 'sum')) >>> 0;
    },
    metrics: ({ wallMs }) => ({
      steals: mean((tallies) => total(each(tallies, 'steals'))),
      idleShare: mean((tallies) => total(each(tallies, 'idleMs'))) / (wallMs * stage.threads),
      imbalance: mean(
        (tallies) => (Math.max(...each(tallies, 'tasks')) * stage.threads) / total(each(tallies, 'tasks')),
      ),
      peakQueued: mean((tallies) => Math.max(...each(tallies, 'peakQueued'))),
    }),
  });
}

export const workloads: Definition[] = [
  {
    id: 'policy-skewed',
    title: 'The skewed tree on bare queues',
    description: 'Its tasks go through the FIFOs of an executor that has nothing but queues and a policy.',
    ops: 2_224_778,
    unit: 'task',
    answer: '3001088763',
    lineup: ({ most }) => [
      ...on([1, most], ...COMPARED),
      ...on(most, 'bare-native', 'bare-mutex', 'global-ring', ...THIEVES, ...TUNINGS),
    ],
    pooled: (stage) => runTree(stage, skewedPlan(LEAVES), skewedPlan(20_000), 2 ** 22),
  },
  {
    id: 'policy-forks',
    title: 'A binary tree on bare deques',
    description: 'Each task pushes its two children on the deque of its worker.',
    ops: 2 * BINARY_LEAVES - 1,
    unit: 'task',
    get answer() {
      return answerFor(BINARY_LEAVES);
    },
    lineup: ({ most }) => on(most, ...BARE_BACKENDS, 'oldest-first', ...TUNINGS),
    pooled(stage) {
      const plan = { shape: 'binary', leaves: BINARY_LEAVES } as const;
      return runTree(stage, plan, plan, 2 ** 22);
    },
  },
  {
    id: 'policy-sleep',
    title: `Load balance on ${SLEEPERS} sleeping threads`,
    description: `A skewed tree whose leaves sleep for ${SLEEP_MS} ms instead of computing, so any machine can run it.`,
    ops: SLEEPING_LEAVES,
    unit: 'leaf',
    params: { idealMs: (SLEEPING_LEAVES * SLEEP_MS) / SLEEPERS },
    answer: answerFor(SLEEPING_LEAVES),
    lineup: () => on(SLEEPERS, ...COMPARED, ...THIEVES),
    busyThreads: () => 1,
    pooled: (stage) =>
      runTree(stage, skewedPlan(SLEEPING_LEAVES, SLEEP_MS), skewedPlan(SLEEPING_LEAVES), 2 ** 11),
  },
];
