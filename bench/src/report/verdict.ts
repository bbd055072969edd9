import type { Estimate } from './estimate.js';
import { factor, type Unit } from './format.js';

export type Verdict = 'holds' | 'fails' | 'undecided' | 'not measured';

/** The values that a claim or a goal allows, ends included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

export const between = (min: number, max: number): Range => ({ min, max });
export const atLeast = (min: number): Range => between(min, Number.POSITIVE_INFINITY);
export const atMost = (max: number): Range => between(Number.NEGATIVE_INFINITY, max);

/** Holds if the interval lies within the range, fails if the two are disjoint. */
export function judge(estimate: Estimate | undefined, { min, max }: Range): Verdict {
  if (!estimate) return 'not measured';
  if (!estimate.bounded) return 'undecided';
  if (estimate.low >= min && estimate.high <= max) return 'holds';
  return estimate.high < min || estimate.low > max ? 'fails' : 'undecided';
}

/** The verdict on a claim that needs every one of its parts to hold. */
export function judgeAll(parts: readonly Verdict[]): Verdict {
  if (parts.includes('fails')) return 'fails';
  if (parts.every((part) => part === 'not measured')) return 'not measured';
  return parts.every((part) => part === 'holds') ? 'holds' : 'undecided';
}

export function describeRange({ min, max }: Range, unit: Unit = factor): string {
  if (!Number.isFinite(max)) return `≥ ${unit(min)}`;
  return Number.isFinite(min) ? `${unit(min)} to ${unit(max)}` : `≤ ${unit(max)}`;
}
