import { BACKENDS } from '../plan/contenders.js';
import { type Estimate, typical } from './estimate.js';
import type { Measured, Measurements } from './measurements.js';

export interface Ranking {
  readonly fastest: string;
  /** The rest, fastest first, each with its time as a multiple of the fastest's. */
  readonly others: readonly { readonly backend: string; readonly slower: Estimate }[];
  /** The fastest, and those that the intervals cannot tell from it. */
  readonly tied: readonly string[];
  /** Of the tied, the one to import. */
  readonly choice: string;
}

/** What each backend costs on one kind of work. */
export type Costs = ReadonlyMap<string, Estimate>;

/** When speed does not decide: `sab` needs no compiler and takes no lock, and `native` needs a compiler. */
const PREFERENCE = ['sab', 'mutex', 'native'];

export function rank(costs: Costs): Ranking | undefined {
  const [first, ...rest] = [...costs].sort(([, a], [, b]) => a.value - b.value);
  if (!first) return undefined;
  const [fastest, least] = first;
  const others = rest.map(([backend, cost]) => ({ backend, slower: cost.over(least) }));
  const tied = [fastest, ...others.filter(({ slower }) => !(slower.low > 1)).map(({ backend }) => backend)];
  return { fastest, others, tied, choice: PREFERENCE.find((backend) => tied.includes(backend)) ?? fastest };
}

/** The geometric mean for each backend, over the comparisons that include as many backends as any does. */
export function combine(comparisons: readonly Costs[]): Costs {
  const [fullest] = comparisons.toSorted((a, b) => b.size - a.size);
  const backends = [...(fullest?.keys() ?? [])];
  const complete = comparisons.filter((costs) => backends.every((backend) => costs.has(backend)));
  return new Map(backends.map((backend) => [backend, typical(complete.map((costs) => costs.get(backend)!))]));
}

/** Each backend's time on a workload, at the most threads that it was run on for comparison. */
export function timesOn(data: Measurements, workload: string): Costs {
  const threads = comparedAt(data, workload);
  const cells = BACKENDS.flatMap((backend) => data.at(workload, backend, threads) ?? []);
  // Where calls arrive on a schedule, the run takes as long on any backend, and only latency tells them apart.
  return costsOf(cells, (measured) => measured.metric('p50Us') ?? measured.time);
}

export function comparedAt(data: Measurements, workload: string): number | undefined {
  return data
    .cells(workload)
    .findLast(({ cell }) => BACKENDS.includes(cell.contender) && cell.threads <= data.threads)?.cell.threads;
}

export function costsOf(cells: readonly Measured[], cost: (measured: Measured) => Estimate): Costs {
  const costs = cells.map((measured) => [measured.cell.contender, cost(measured)] as const);
  return new Map(costs.filter(([, { value }]) => value > 0));
}

/** What a project that has installed `skua` imports. */
export const packageOf = (backend: string): string => `skua/${backend}`;
