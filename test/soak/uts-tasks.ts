// The Unbalanced Tree Search tree T3L: binomial, b = 2000, q = 0.200014, m = 5, seed 7. Every node is a fork.
import { fork, join } from '@skua/core';
import { digest, sha1Of } from '../../bench/src/kernels/sha1.js';

const hashRoot = sha1Of(5);
const hashChild = sha1Of(6);
let maxDepth = 0;

export const deepest = () => maxDepth;

export function node(depth: number, a: number, b: number, c: number, d: number, e: number): number {
  if (depth > maxDepth) maxDepth = depth;
  if (depth > 0 && (e & 0x7fffffff) / 2 ** 31 >= 0.200014) return 1;
  const handles = [];
  for (let child = depth === 0 ? 2000 : 5; child-- > 0; ) {
    hashChild(a, b, c, d, e, child);
    handles.push(fork(node, depth + 1, digest[0], digest[1], digest[2], digest[3], digest[4]));
  }
  let nodes = 1;
  while (handles.length > 0) nodes += join(handles.pop());
  return nodes;
}

export function t3l(): number {
  hashRoot(0, 0, 0, 0, 7);
  return node(0, digest[0], digest[1], digest[2], digest[3], digest[4]);
}
