// A workload of your own: npm start -- bench/examples/primes.ts
import { parallelReduce } from 'skua';

const LIMIT = 500_000;

function isPrime(n: number): boolean {
  for (let divisor = 2; divisor * divisor <= n; divisor++) if (n % divisor === 0) return false;
  return n >= 2;
}

export function countPrimes(lo: number, hi: number): number {
  let count = 0;
  for (let n = lo; n < hi; n++) if (isPrime(n)) count++;
  return count;
}

export function add(left: number, right: number): number {
  return left + right;
}

/** What is timed on each backend and thread count. */
export function main(): number {
  return parallelReduce(0, LIMIT, countPrimes, add);
}

/** Optional: the plain code to compare with. Without it, `main` is also run outside a pool. */
export function sequential(): number {
  return countPrimes(0, LIMIT);
}
