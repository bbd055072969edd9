/** The data-parallel workloads on Skua. None of them chooses a grain. */
import { parallelFor, parallelMap, parallelReduce, parallelSort } from '@skua/core';
import { churnRange } from '../kernels/arithmetic.js';
import {
  circleStrips,
  collatzBlock,
  collatzSteps,
  mandelbrotRows,
  productRows,
  sumRange,
} from '../kernels/loops.js';

export { churnRange, circleStrips, collatzBlock, collatzSteps, mandelbrotRows, productRows, sumRange };

export function add(left: number, right: number): number {
  return left + right;
}

export function mandelbrot(pixels: Uint8Array, side: number): void {
  parallelFor(0, side, mandelbrotRows, pixels, side);
}

export function multiply(left: Float64Array, right: Float64Array, product: Float64Array, side: number): void {
  parallelFor(0, side, productRows, left, right, product, side);
}

export function sum(values: Float64Array): number {
  return parallelReduce(0, values.length, sumRange, add, values);
}

export function integrate(steps: number): number {
  return parallelReduce(0, steps, circleStrips, add, steps);
}

export function churnAll(count: number, rounds: number): number {
  return parallelReduce(0, count, churnRange, add, rounds);
}

export function collatz(starts: number[]): number[] {
  return parallelMap(starts, collatzSteps);
}

export function collatzBlocks(blocks: number[]): number[] {
  return parallelMap(blocks, collatzBlock);
}

export function sort(values: Float64Array): void {
  parallelSort(values);
}
