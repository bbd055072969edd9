import { fork, join } from 'skua';

export function fib(n: number): number {
  if (n < 2) return n;
  const right = fork(fib, n - 2);
  return fib(n - 1) + join(right);
}
