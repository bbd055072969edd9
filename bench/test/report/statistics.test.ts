import { expect, test } from 'vitest';
import { Estimate } from '../../dist/report/estimate.js';

const fromLogs = (logs) => Estimate.of(logs.map(Math.exp));

test('a cell has Student’s interval on the logarithms of its processes', () => {
  // Mean 2, standard error 1/√3, and t(2) = 4.302653.
  const { value, low, high } = fromLogs([1, 2, 3]);
  expect(Math.log(value)).toBeCloseTo(2, 9);
  expect(Math.log(low)).toBeCloseTo(2 - 2.484138, 5);
  expect(Math.log(high)).toBeCloseTo(2 + 2.484138, 5);
});

test('a ratio has Welch’s interval', () => {
  // Equal variances and sizes give 4 degrees of freedom: t(4) = 2.776445, standard error √(2/3).
  const { value, high } = fromLogs([4, 5, 6]).over(fromLogs([1, 2, 3]));
  expect(Math.log(value)).toBeCloseTo(3, 9);
  expect(Math.log(high / value)).toBeCloseTo(2.266958, 5);
});

test('a cell on both sides of a ratio adds no error', () => {
  const [a, b, noisy] = [Estimate.of([10, 11, 12]), Estimate.of([2, 2.1, 2.2]), Estimate.of([1, 5, 25])];
  expect(a.over(noisy).times(noisy.over(b)).high).toBeCloseTo(a.over(b).high, 6);
});

test('a difference may be negative, and dividing by one that may be zero gives no interval', () => {
  const difference = Estimate.of([9, 10, 11]).minus(Estimate.of([9, 10, 12]));
  expect(difference.low).toBeLessThan(0);
  expect(difference.high).toBeGreaterThan(0);
  expect(Estimate.of([1, 2, 3]).over(difference).bounded).toBe(false);
});

test('one process gives no interval', () => {
  expect(Estimate.of([5]).over(Estimate.of([1, 2, 3])).bounded).toBe(false);
});
