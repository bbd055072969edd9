/** The peers' task module. They have no nested tasks, so each call brings a batch that the caller split off. */
import { churnRange, total } from '../kernels/arithmetic.js';
import { circleStrips, collatzSteps, mandelbrotRows, productRows, sumRange } from '../kernels/loops.js';
import { fib, queens } from '../kernels/recursion.js';
import { skewed } from '../kernels/skewed.js';
import { uts } from '../kernels/uts.js';

export * from './calls.js';

/** A task that applies `kernel` to each argument list of a batch, and adds up any results. */
function batched<Args extends unknown[]>(kernel: (...args: Args) => unknown) {
  return (batch: Args[]): number => total(batch.map((args) => Number(kernel(...args) ?? 0)));
}

export const fibBatch = batched(fib);
export const queensBatch = batched(queens);
export const utsBatch = batched(uts);
export const skewedBatch = batched(skewed);
export const churnBatch = batched(churnRange);
export const mandelbrotBatch = batched(mandelbrotRows);
export const productBatch = batched(productRows);
export const sumBatch = batched(sumRange);
export const circleBatch = batched(circleStrips);

export function collatzChunk(starts: number[]): number[] {
  return starts.map(collatzSteps);
}
