/** Trees whose tasks are bare ids, so that running one involves nothing but the queues. */
import { childRanges, leaf, MAX_CHILDREN } from '../kernels/skewed.js';
import { sleep } from './signals.js';

export type TreePlan =
  | { readonly shape: 'binary'; readonly leaves: number }
  | {
      readonly shape: 'skewed';
      readonly leaves: number;
      readonly nodes: Int32Array;
      readonly sleepMs: number;
    };

export interface Tree {
  /** The queue that its tasks go in. */
  readonly kind: 'forks' | 'spawns';
  readonly roots: readonly number[];
  /** The ids of a task's children run from `firstChild(id)` up to `endChild(id)`. A leaf has none. */
  firstChild(id: number): number;
  endChild(id: number): number;
  runLeaf(id: number): number;
}

/** An inner node of a skewed tree. Its id is its row, after the ids of the leaves, which start at 1. */
const FIRST_CHILD = 0;
const END_CHILD = 1;
/** For a node that holds one leaf and so has no children. */
const LEAF = 2;
const FIELDS = 3;

export function skewedPlan(leaves: number, sleepMs = 0): TreePlan {
  const ranges: [number, number][] = [[0, leaves]];
  const fields: number[] = [];
  for (const [lo, hi] of ranges) {
    if (hi - lo > MAX_CHILDREN) {
      const first = 1 + leaves + ranges.length;
      fields.push(first, 1 + leaves + ranges.push(...childRanges(lo, hi)), lo);
    } else {
      fields.push(1 + lo, hi - lo === 1 ? 1 + lo : 1 + hi, lo);
    }
  }
  const nodes = new Int32Array(new SharedArrayBuffer(fields.length * Int32Array.BYTES_PER_ELEMENT));
  nodes.set(fields);
  return { shape: 'skewed', leaves, nodes, sleepMs };
}

export function plant(plan: TreePlan, signals: Int32Array): Tree {
  const { leaves } = plan;
  if (plan.shape === 'binary') {
    // Ids are numbered as in a binary heap.
    return {
      kind: 'forks',
      roots: [1],
      firstChild: (id) => 2 * id,
      endChild: (id) => (id < leaves ? 2 * id + 2 : 2 * id),
      runLeaf: (id) => leaf(id - leaves),
    };
  }
  const { nodes, sleepMs } = plan;
  const field = (id: number, name: number) => nodes[(id - leaves - 1) * FIELDS + name]!;
  return {
    kind: 'spawns',
    roots: Array.from(
      { length: nodes[END_CHILD]! - nodes[FIRST_CHILD]! },
      (_, root) => nodes[FIRST_CHILD]! + root,
    ),
    firstChild: (id) => (id > leaves ? field(id, FIRST_CHILD) : 0),
    endChild: (id) => (id > leaves ? field(id, END_CHILD) : 0),
    runLeaf(id) {
      if (sleepMs > 0) sleep(signals, sleepMs);
      return leaf(id > leaves ? field(id, LEAF) : id - 1);
    },
  };
}
