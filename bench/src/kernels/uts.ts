/** Unbalanced Tree Search (Olivier et al., 2006). A node's state is a SHA-1 digest, held as five integers. */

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

const t1: Tree = { seed: 19, branching: 4, maxDepth: 10, chance: 0, fanOut: 0 };
const t3: Tree = { seed: 42, branching: 2000, maxDepth: 2 ** 30, chance: 0.124875, fanOut: 8 };
const TREES = [t1, t3, { ...t1, maxDepth: 6 }, { ...t3, maxDepth: 10 }];

/** The trees by number. The tops are their first levels, for warming up. */
export const TREE = { t1: 0, t3: 1, t1Top: 2, t3Top: 3 };

const MAX_GEOMETRIC_CHILDREN = 100;
const words = new Int32Array(80);

/** The last digest. Returning it here saves an allocation for each node. */
export const digest = new Int32Array(5);

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

/** Hashes the first `length` of `words` into `digest`. The message must fit one block. */
function sha1(length: number): void {
  const w = words;
  w[length] = 1 << 31;
  for (let i = length + 1; i < 15; i++) w[i] = 0;
  w[15] = length * 32;
  let a = 0x67452301;
  let b = 0xefcdab89 | 0;
  let c = 0x98badcfe | 0;
  let d = 0x10325476;
  let e = 0xc3d2e1f0 | 0;
  for (let i = 0; i < 80; i++) {
    if (i >= 16) w[i] = rotate(w[i - 3]! ^ w[i - 8]! ^ w[i - 14]! ^ w[i - 16]!, 1);
    let mixed: number;
    if (i < 20) mixed = ((d ^ (b & (c ^ d))) + 0x5a827999) | 0;
    else if (i < 40) mixed = ((b ^ c ^ d) + 0x6ed9eba1) | 0;
    else if (i < 60) mixed = (((b & c) | (d & (b | c))) + (0x8f1bbcdc | 0)) | 0;
    else mixed = ((b ^ c ^ d) + (0xca62c1d6 | 0)) | 0;
    const next = (rotate(a, 5) + mixed + e + w[i]!) | 0;
    e = d;
    d = c;
    c = rotate(b, 30);
    b = a;
    a = next;
  }
  digest[0] = a + 0x67452301;
  digest[1] = b + (0xefcdab89 | 0);
  digest[2] = c + (0x98badcfe | 0);
  digest[3] = d + 0x10325476;
  digest[4] = e + (0xc3d2e1f0 | 0);
}

export function hashChild(a: number, b: number, c: number, d: number, e: number, child: number): void {
  words[0] = a;
  words[1] = b;
  words[2] = c;
  words[3] = d;
  words[4] = e;
  words[5] = child;
  sha1(6);
}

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
  words.set([0, 0, 0, 0, TREES[tree]!.seed]);
  sha1(5);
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
