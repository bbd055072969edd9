import type * as Plot from '@observablehq/plot';
import type { Estimate } from '../estimate.js';
import type { Unit } from '../format.js';

export interface Axis {
  readonly unit: Unit;
  readonly log?: boolean;
}

/** How far an interval may stretch an axis beyond the values. A wider one runs to the edge. */
const REACH = 1.5;

/** A scale that covers the estimates, its axis, and a function that keeps a position on it. */
export function scaleFor({ unit, log }: Axis, estimates: readonly Estimate[], most: number) {
  const drawable = estimates.filter(({ value }) => !log || value > 0);
  const lows = drawable.map(({ value, low, bounded }) => (bounded ? Math.max(low, value / REACH) : value));
  const highs = drawable.map(({ value, high, bounded }) => (bounded ? Math.min(high, value * REACH) : value));
  const min = log ? Math.min(...lows) / 1.15 : 0;
  const max = Math.max(...highs, 0) * (log ? 1.15 : 1.03) || 1;
  const scale: Plot.ScaleOptions = { type: log ? 'log' : 'linear', domain: [min, max] };
  // A count is only a hint, which Plot may exceed by half.
  const ticks = log ? logTicks(min, max, most) : Math.max(most / 1.5, 3);
  const text: Unit = (value) => (value === 0 ? '0' : unit(value));
  // As `tickFormat`, the unit would be left off some ticks of a log scale.
  const axis = { ticks, text, tickSize: 0, tickPadding: 6, label: null };
  return { scale, axis, clamp: (value: number) => Math.min(Math.max(value, min), max) };
}

/** The finest round values that give at most `most` ticks. Plot's own leave unlabelled lines on a log scale. */
function logTicks(min: number, max: number, most: number): number[] {
  const within = (multiples: readonly number[], stride: number) =>
    Array.from({ length: 31 }, (_, index) => (index - 12) * stride)
      .flatMap((power) => multiples.map((multiple) => Number(`${multiple}e${power}`)))
      .filter((tick) => tick >= min && tick <= max);
  const choices = [[1, 1.2, 1.5, 2, 3, 4, 5, 6, 8], [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map(
    (multiples) => within(multiples, 1),
  );
  return [...choices, within([1], 2)].find((ticks) => ticks.length <= most) ?? within([1], 3);
}
