/** The plain sequential forms of the recursive workloads. */
import { churn } from './arithmetic.js';

export function fib(n: number): number {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

/** Fibonacci numbers with `first` and `second` in place of 0 and 1. */
export function lucas(n: number, first: number, second: number): number {
  if (n < 2) return n === 0 ? first : second;
  return lucas(n - 1, first, second) + lucas(n - 2, first, second);
}

/** Counts the ways to finish a board. The masks hold every column, and those attacked in the next row. */
export function queens(all: number, columns: number, left: number, right: number): number {
  if (columns === all) return 1;
  let solutions = 0;
  for (let free = all & ~(columns | left | right); free !== 0; free &= free - 1) {
    const queen = free & -free;
    solutions += queens(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
  }
  return solutions;
}

export function skynet(first: number, size: number): number {
  if (size === 1) return first;
  const part = size / 10;
  let sum = 0;
  for (let child = 0; child < 10; child++) sum += skynet(first + child * part, part);
  return sum;
}

export function chain(links: number, rounds: number): number {
  let value = 0;
  for (let link = 0; link < links; link++) value = churn(value, rounds);
  return value;
}
