import { format } from 'd3-format';
import type { Estimate } from './estimate.js';

/** Writes a number with its unit. */
export type Unit = (value: number) => string;

export const number: Unit = format(',.3~r');
export const whole: Unit = format(',d');
export const factor: Unit = (value) => `${number(value)}×`;
export const percent: Unit = (value) => `${number(value * 100)}%`;

/** A unit that moves to the next name at each multiple of `step`. */
function stepped(step: number, names: readonly string[]): Unit {
  return (value) => {
    const rounded = Math.abs(Number(value.toPrecision(3)));
    const index = Math.max(
      names.findLastIndex((_, power) => rounded >= step ** power),
      0,
    );
    return `${number(value / step ** index)}${names[index]}`;
  };
}

export const nanoseconds = stepped(1000, [' ns', ' µs', ' ms', ' s']);
export const bytes = stepped(1024, [' B', ' KiB', ' MiB', ' GiB']);
export const count = stepped(1000, ['', 'k', 'M', 'G']);

/** "2.1× (1.9–2.3)". The bounds repeat the unit only where it differs from the value's. */
export function withInterval(estimate: Estimate, unit: Unit = factor): string {
  const value = unit(estimate.value);
  if (!estimate.bounded) return `${value} (no interval)`;
  if (estimate.low === estimate.high) return value;
  const suffix = value.replace(/^[−\d.,]+/, '');
  const bounds = [unit(estimate.low), unit(estimate.high)];
  const bare = bounds.map((bound) => bound.match(/^[−\d.,]+/)?.[0]);
  const shown = bounds.every((bound, index) => bound === bare[index] + suffix) ? bare : bounds;
  return `${value} (${shown.join(estimate.low < 0 ? ' to ' : '–')})`;
}

export function plural(amount: number, noun: string, nouns = `${noun}s`): string {
  return `${whole(amount)} ${amount === 1 ? noun : nouns}`;
}

const conjunction = new Intl.ListFormat('en-GB');

export function list(items: readonly string[]): string {
  return conjunction.format(items);
}
