import { agentsWorkloadId, type Change } from '../ports/experiment.js';
import { type Estimate, ratio } from './estimate.js';
import type { Measurements } from './measurements.js';

/** What the article reports: its gap, its cores, and the wall time per step that its totals imply. */
export const ARTICLE = { gap: 2500, cores: 8, compiledStep: 42e3, pythonStep: 105e6 };

/** Wall time per agent step. Contenders run different numbers of agents, so only this can be compared. */
export function stepTime(data: Measurements, contender: string, rounds: number): Estimate | undefined {
  const cells = data.cells(agentsWorkloadId(contender, rounds), contender);
  return (cells.findLast(({ cell }) => cell.threads <= data.threads) ?? cells[0])?.perOp;
}

/** How many times as fast a step is after a change. */
export function gain(data: Measurements, { from, to }: Pick<Change, 'from' | 'to'>, rounds: number) {
  return ratio(stepTime(data, from, rounds), stepTime(data, to, rounds));
}
