/**
 * The recursive workloads on Skua. In `fib`, N-Queens and UTS a node forks every child but one, and calls that
 * one, so it makes as many forks as the Rayon port does.
 */

import { fork, type Handle, join, spawn } from '@skua/core';
import { churn, total } from '../kernels/arithmetic.js';
import { queens as plainQueens } from '../kernels/recursion.js';
import { digest } from '../kernels/sha1.js';
import { childEnds, leaf, MAX_CHILDREN, skewed as plainSkewed } from '../kernels/skewed.js';
import { childCount, hashChild } from '../kernels/uts.js';

type Forks = Handle<number>[];

function joinAll(forks: Forks): number {
  let sum = 0;
  for (let index = forks.length - 1; index >= 0; index--) sum = (sum + (join(forks[index]!) | 0)) | 0;
  return sum;
}

export function fib(n: number): number {
  if (n < 2) return n;
  const right = fork(fib, n - 2);
  return fib(n - 1) + join(right);
}

export function lucas(n: number, first: number, second: number): number {
  if (n < 2) return n === 0 ? first : second;
  const right = fork(lucas, n - 2, first, second);
  return lucas(n - 1, first, second) + join(right);
}

export function queens(all: number, columns: number, left: number, right: number): number {
  if (columns === all) return 1;
  return placeQueens(all & ~(columns | left | right), all, columns, left, right);
}

/** Recursing over the free squares keeps the handles on the stack, not in an array. */
function placeQueens(free: number, all: number, columns: number, left: number, right: number): number {
  if (free === 0) return 0;
  const queen = free & -free;
  if (queen === free) return queens(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
  const placed = fork(queens, all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
  return placeQueens(free ^ queen, all, columns, left, right) + join(placed);
}

/** Forks for the next `rows` rows, and finishes each board with the plain search. */
export function queensAbove(rows: number, all: number, columns: number, left: number, right: number): number {
  if (rows === 0) return plainQueens(all, columns, left, right);
  const forks: Forks = [];
  for (let free = all & ~(columns | left | right); free !== 0; free &= free - 1) {
    const queen = free & -free;
    forks.push(fork(queensAbove, rows - 1, all, columns | queen, (left | queen) << 1, (right | queen) >> 1));
  }
  return joinAll(forks);
}

export function uts(
  tree: number,
  depth: number,
  a: number,
  b: number,
  c: number,
  d: number,
  e: number,
): number {
  const children = childCount(tree, depth, e);
  if (children === 0) return 1;
  const last = children - 1;
  const forks: Forks = new Array(last);
  for (let child = 0; child < last; child++) {
    hashChild(a, b, c, d, e, child);
    forks[child] = fork(uts, tree, depth + 1, digest[0]!, digest[1]!, digest[2]!, digest[3]!, digest[4]!);
  }
  hashChild(a, b, c, d, e, last);
  return (
    1 + uts(tree, depth + 1, digest[0]!, digest[1]!, digest[2]!, digest[3]!, digest[4]!) + joinAll(forks)
  );
}

function forkBranches(task: (lo: number, hi: number) => number, lo: number, hi: number): Forks {
  const forks: Forks = [];
  let start = lo;
  for (const end of childEnds(lo, hi)) {
    forks.push(fork(task, start, end));
    start = end;
  }
  return forks;
}

export function skewed(lo: number, hi: number): number {
  if (hi - lo === 1) return leaf(lo);
  return hi - lo > MAX_CHILDREN ? joinAll(forkBranches(skewed, lo, hi)) : forkLeaves(lo, hi);
}

function forkLeaves(lo: number, hi: number): number {
  if (hi - lo === 1) return leaf(lo);
  const first = fork(skewed, lo, lo + 1);
  return (forkLeaves(lo + 1, hi) + join(first)) | 0;
}

/** Forks wherever a node splits unevenly, and loops over the leaves of a node that is too small to. */
export function skewedAbove(lo: number, hi: number): number {
  return hi - lo > MAX_CHILDREN ? joinAll(forkBranches(skewedAbove, lo, hi)) : plainSkewed(lo, hi);
}

export function skynet(first: number, size: number): number | Promise<number> {
  if (size === 1) return first;
  const part = size / 10;
  const children: Promise<number>[] = [];
  for (let child = 0; child < 10; child++) children.push(spawn(skynet, first + child * part, part));
  return Promise.all(children).then(total);
}

/** A balanced tree of forks with one task of `rounds` at each leaf. */
export function churnTree(lo: number, hi: number, rounds: number): number {
  if (hi - lo === 1) return churn(lo, rounds);
  const middle = (lo + hi) >>> 1;
  const upper = fork(churnTree, middle, hi, rounds);
  return (churnTree(lo, middle, rounds) + join(upper)) | 0;
}

export { churn };

export function chain(links: number, rounds: number): number {
  let value = 0;
  for (let link = 0; link < links; link++) value = join(fork(churn, value, rounds));
  return value;
}
