import * as plain from '../kernels/recursion.js';
import { childRanges, LEAVES, skewed } from '../kernels/skewed.js';
import { TREE, uts, utsChildren, utsRoot } from '../kernels/uts.js';
import { BACKENDS, EAGER_BACKENDS } from '../plan/contenders.js';
import type { SkuaPool } from '../pools/skua.js';
import {
  type Definition,
  FEW_PROCESSES,
  LONG_WARM_MS,
  on,
  type Scope,
  stealingWarmMs,
  trial,
} from './definition.js';
import { callBatches, chunks, descend, UNEVEN_CALLS_PER_WORKER } from './flat-split.js';

const lazyOnly = ({ sweep, most, peers }: Scope) => [...on(sweep, ...BACKENDS), ...on(most, ...peers)];
const everyone = (scope: Scope) => [...lazyOnly(scope), ...on(scope.most, ...EAGER_BACKENDS)];

type Board = Parameters<typeof plain.queens>;
const BOARD_12: Board = [2 ** 12 - 1, 0, 0, 0];
const BOARD_13: Board = [2 ** 13 - 1, 0, 0, 0];

function nextBoards([all, columns, left, right]: Board): Board[] {
  return Array.from({ length: Math.log2(all + 1) }, (_, column) => 1 << column)
    .filter((queen) => (queen & (columns | left | right)) === 0)
    .map((queen) => [all, columns | queen, (left | queen) << 1, (right | queen) >> 1]);
}

function queens(
  board: Board,
  onSkua: (pool: SkuaPool) => Promise<number>,
): Pick<Definition, 'sequential' | 'pooled'> {
  return {
    sequential: () => ({ run: () => plain.queens(...board), warmMs: LONG_WARM_MS }),
    async pooled(stage) {
      if (!stage.isPeer) {
        const pool = await stage.skua();
        return { run: () => onSkua(pool), warmMs: stealingWarmMs(stage) };
      }
      const caller = await stage.caller();
      const calls = 4 * stage.threads;
      return {
        run: () => callBatches(caller, 'queensBatch', chunks(descend([board], 2, nextBoards), calls)),
        warmMs: LONG_WARM_MS,
        settings: `the boards of two rows, in ${calls} calls`,
      };
    },
  };
}

const nqueens: Definition = {
  id: 'nqueens',
  title: 'N-Queens, 12 × 12',
  description:
    'Each board forks all of its legal placements but one, so the tree is irregular and its tasks are tiny.',
  ops: 856_188,
  unit: 'placement',
  answer: '14200',
  lineup: everyone,
  ...queens(BOARD_12, (pool) => pool.run('queens', BOARD_12)),
};

const nqueensWithCutoff: Definition = {
  id: 'nqueens-cutoff',
  title: 'N-Queens, 13 × 13, with a cutoff',
  description: 'The placements of the first five rows are forks, and plain recursion does the other eight.',
  ops: 73_712,
  unit: 'solution',
  answer: '73712',
  lineup: lazyOnly,
  ...queens(BOARD_13, (pool) => pool.tasks.queensAbove(5, ...BOARD_13)),
};

/** Cuts the skewed tree into subtrees of at most `limit` leaves, and packs them into batches of about that. */
function skewedBatches(limit: number): [number, number][][] {
  const cut = ([lo, hi]: [number, number]): [number, number][] =>
    hi - lo <= limit ? [[lo, hi]] : childRanges(lo, hi).flatMap(cut);
  const batches: [number, number][][] = [];
  for (const subtree of cut([0, LEAVES])) {
    const batch = batches.at(-1);
    if (batch && subtree[1] - batch[0]![0] <= limit) batch.push(subtree);
    else batches.push([subtree]);
  }
  return batches;
}

const unsigned = (sum: number) => sum >>> 0;

function skewedOn(task: 'skewed' | 'skewedAbove'): Pick<Definition, 'answer' | 'sequential' | 'pooled'> {
  return {
    answer: '3001088763',
    sequential: () => trial({ run: () => skewed(0, LEAVES), answer: unsigned, warmMs: LONG_WARM_MS }),
    async pooled(stage) {
      if (!stage.isPeer) {
        const { tasks } = await stage.skua();
        return trial({ run: () => tasks[task](0, LEAVES), answer: unsigned, warmMs: stealingWarmMs(stage) });
      }
      const caller = await stage.caller();
      const limit = Math.ceil(LEAVES / (UNEVEN_CALLS_PER_WORKER * stage.threads));
      return trial({
        run: () => callBatches(caller, 'skewedBatch', skewedBatches(limit)),
        answer: unsigned,
        warmMs: LONG_WARM_MS,
        settings: `subtrees packed into calls of up to ${limit} leaves`,
      });
    },
  };
}

const skewedTree: Definition = {
  id: 'skewed',
  title: 'Skewed tree',
  description: '100 roots split into 50 to 200 very uneven subtasks, down to 2,000,000 leaves, each a fork.',
  ops: 2_224_778,
  unit: 'fork',
  lineup: everyone,
  ...skewedOn('skewed'),
};

const skewedWithCutoff: Definition = {
  id: 'skewed-cutoff',
  title: 'Skewed tree, with a cutoff',
  description:
    'The same tree. Each uneven subtask is a fork, and one with 200 leaves or fewer loops over them.',
  ops: LEAVES,
  unit: 'leaf',
  lineup: lazyOnly,
  ...skewedOn('skewedAbove'),
};

function search(
  name: 't1' | 't3',
  nodes: number,
  description: string,
  lineup: Definition['lineup'],
): Definition {
  const timed = (count: (tree: number) => unknown) => ({
    run: () => count(TREE[name]),
    warmMs: LONG_WARM_MS,
  });
  return {
    id: `uts-${name}`,
    title: `Unbalanced Tree Search ${name.toUpperCase()}`,
    description,
    ops: nodes,
    unit: 'node',
    answer: String(nodes),
    mostProcesses: (contender) => (EAGER_BACKENDS.includes(contender) ? FEW_PROCESSES : undefined),
    lineup,
    sequential: () => timed((tree) => uts(...utsRoot(tree))),
    async pooled(stage) {
      if (!stage.isPeer) {
        const pool = await stage.skua();
        return { ...timed((tree) => pool.run('uts', utsRoot(tree))), warmMs: stealingWarmMs(stage) };
      }
      // T3's largest subtree shrinks more slowly with depth than the main thread's share grows: cut at the top.
      const caller = await stage.caller();
      const calls = 4 * UNEVEN_CALLS_PER_WORKER * stage.threads;
      const count = async (tree: number) =>
        1 + (await callBatches(caller, 'utsBatch', chunks(utsChildren(utsRoot(tree)), calls)));
      return { ...timed(count), settings: `the root's children, in ${calls} calls` };
    },
  };
}

const searchers = ({ sweep, most, thorough }: Scope) => [
  ...on(sweep, 'sab'),
  ...(thorough ? on(most, 'native', 'mutex') : []),
];

const skynet: Definition = {
  id: 'skynet',
  title: 'Skynet',
  description: 'A ten-way tree of spawns with 1,000,000 leaves, each of which returns its number.',
  ops: 1_111_110,
  unit: 'spawn',
  answer: '499999500000',
  lineup: ({ most }) => on(most, ...BACKENDS),
  sequential: () => ({ run: () => plain.skynet(0, 1_000_000) }),
  async pooled(stage) {
    const { tasks } = await stage.skua();
    return { run: () => tasks.skynet(0, 1_000_000), warm: () => tasks.skynet(0, 10_000), warmMs: 100 };
  },
};

export const workloads: Definition[] = [
  nqueens,
  nqueensWithCutoff,
  skewedTree,
  skewedWithCutoff,
  search('t1', 4_130_071, 'A bushy geometric tree of depth 10, with a SHA-1 hash at each node.', searchers),
  search(
    't3',
    4_112_897,
    'A thin binomial tree of depth 1,572, most of it under one child of the root.',
    (scope) => [
      ...searchers(scope),
      ...on(scope.most, ...scope.peers, ...(scope.thorough ? EAGER_BACKENDS : [])),
    ],
  ),
  skynet,
];
