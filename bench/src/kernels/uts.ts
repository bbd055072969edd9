/** Unbalanced Tree Search (Olivier et al., 2006). A node's state is a SHA-1 digest, held as five integers. */
import { digest, sha1Of } from './sha1.js';

/** Which tree, the node's depth, and its state. */
export type UtsNode = [tree: number, depth: number, a: number, b: number, c: number, d: number, e: number];

interface Tree {
  readonly seed: number;
  /** A geometric tree's mean branching, or the children of a binomial tree's root. */
  readonly branching: number;
  readonly maxDepth: number;
  /** A node of a binomial tree has `fanOut` children with this chance. Geometric trees have 0. */
  readonly chance: number;
  readonly fanOut: number;
}

const TREES: Tree[] = [
  { seed: 19, branching: 4, maxDepth: 10, chance: 0, fanOut: 0 },
  { seed: 42, branching: 2000, maxDepth: 2 ** 30, chance: 0.124875, fanOut: 8 },
];

/** The trees by number. */
export const TREE = { t1: 0, t3: 1 };

const MAX_GEOMETRIC_CHILDREN = 100;

/** Hashes a node's state and the number of one of its children into `digest`. */
export const hashChild = sha1Of(6);
const hashRoot = sha1Of(5);

/** `last` is the last word of the node's state. */
export function childCount(tree: number, depth: number, last: number): number {
  const { branching, maxDepth, chance, fanOut } = TREES[tree]!;
  if (depth >= maxDepth) return 0;
  const uniform = (last & 0x7fffffff) / 2 ** 31;
  if (fanOut > 0) return depth === 0 ? branching : uniform < chance ? fanOut : 0;
  const count = Math.floor(Math.log(1 - uniform) / Math.log(1 - 1 / (1 + branching)));
  return Math.min(MAX_GEOMETRIC_CHILDREN, count) | 0;
}

function hashedNode(tree: number, depth: number): UtsNode {
  return [tree, depth, digest[0]!, digest[1]!, digest[2]!, digest[3]!, digest[4]!];
}

export function utsRoot(tree: number): UtsNode {
  hashRoot(0, 0, 0, 0, TREES[tree]!.seed);
  return hashedNode(tree, 0);
}

export function utsChildren([tree, depth, a, b, c, d, e]: UtsNode): UtsNode[] {
  return Array.from({ length: childCount(tree, depth, e) }, (_, child) => {
    hashChild(a, b, c, d, e, child);
    return hashedNode(tree, depth + 1);
  });
}

/** Counts the nodes of a subtree. */
export function uts(
  tree: number,
  depth: number,
  a: number,
  b: number,
  c: number,
  d: number,
  e: number,
): number {
  let nodes = 1;
  for (let child = childCount(tree, depth, e) - 1; child >= 0; child--) {
    hashChild(a, b, c, d, e, child);
    nodes += uts(tree, depth + 1, digest[0]!, digest[1]!, digest[2]!, digest[3]!, digest[4]!);
  }
  return nodes;
}
