/** The skewed tree. A node is a range of leaves, which it splits among its children by heavy-tailed weights. */
import { churn, mix, total } from './arithmetic.js';

export const LEAVES = 2_000_000;
/** A node with no more leaves than this has a child for each. */
export const MAX_CHILDREN = 200;
const MIN_CHILDREN = 50;
const ROOTS = 100;
const SEED = 42;
const LEAF_ROUNDS = 32;

export function leaf(index: number): number {
  return churn(index, LEAF_ROUNDS);
}

/** Where each child of a node of more than `MAX_CHILDREN` leaves ends. Each starts where the last ended. */
export function childEnds(lo: number, hi: number): number[] {
  const seed = mix(lo + mix(hi + SEED));
  const children = hi - lo === LEAVES ? ROOTS : MIN_CHILDREN + (seed % (MAX_CHILDREN - MIN_CHILDREN + 1));
  const weights: number[] = [];
  for (let child = 0; child < children; child++) {
    weights.push(Math.floor(2 ** 20 / (1 + (mix(seed + child + 1) % 1024))));
  }
  const whole = total(weights);
  let soFar = 0;
  return weights.map((weight, child) => {
    soFar += weight;
    return lo + child + 1 + Math.floor(((hi - lo - children) * soFar) / whole);
  });
}

/** The ranges of a node's children, for code that is not timed per node. */
export function childRanges(lo: number, hi: number): [number, number][] {
  const ends =
    hi - lo > MAX_CHILDREN
      ? childEnds(lo, hi)
      : Array.from({ length: hi - lo }, (_, child) => lo + child + 1);
  return ends.map((end, child) => [ends[child - 1] ?? lo, end]);
}

export function skewed(lo: number, hi: number): number {
  if (hi - lo === 1) return leaf(lo);
  let sum = 0;
  if (hi - lo <= MAX_CHILDREN) {
    for (let index = lo; index < hi; index++) sum = (sum + skewed(index, index + 1)) | 0;
    return sum;
  }
  let start = lo;
  for (const end of childEnds(lo, hi)) {
    sum = (sum + skewed(start, end)) | 0;
    start = end;
  }
  return sum;
}
