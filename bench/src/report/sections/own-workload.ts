import { BACKENDS } from '../../plan/contenders.js';
import { costsOf, packageOf, rank } from '../backends.js';
import { rowsChart } from '../charts/rows.js';
import { type Blocks, figure, paragraph, section } from '../document.js';
import { ratio } from '../estimate.js';
import { list, nanoseconds, plural, withInterval } from '../format.js';
import type { Measured, Measurements } from '../measurements.js';
import { atLeast, judge } from '../verdict.js';

/** Which backend to use for one workload, and whether parallelism pays. */
export function advice(data: Measurements, workload: string): string {
  const failures = data.results.cells
    .filter((cell) => cell.workload === workload && cell.status === 'failed')
    .map(({ contender }) => data.label(contender));
  const warning = failures.length > 0 ? [`It failed on ${list([...new Set(failures)])}.`] : [];
  const best = BACKENDS.flatMap((backend) => fastest(data.cells(workload, backend)) ?? []);
  const ranking = rank(costsOf(best, ({ time }) => time));
  if (!ranking) return ['No backend finished this workload, so there is no advice.', ...warning].join(' ');

  const rivals = ranking.others.map(
    ({ backend, slower }) => `${backend} takes ${withInterval(slower)} as long`,
  );
  const reason =
    ranking.tied.length > 1
      ? `the intervals do not separate ${list(ranking.tied)}, and it is the simplest of them to run`
      : list(rivals) || 'it is the only one that ran';
  return [
    payoff(data, workload, ranking.choice),
    `The backend to use is ${packageOf(ranking.choice)}: ${reason}.`,
    ...warning,
  ].join(' ');
}

function payoff(data: Measurements, workload: string, backend: string): string {
  const cells = data.cells(workload, backend);
  const parallel = fastest(cells.filter(({ cell }) => cell.threads > 1));
  const speedUp = ratio(data.sequential(workload)?.time, parallel?.time);
  if (!parallel || !speedUp)
    return 'To tell whether parallelism pays, time both sequential code and several threads.';
  const speed = `${packageOf(backend)} on ${parallel.cell.threads} threads runs at ${withInterval(speedUp)} the speed of sequential code`;
  const verdict = judge(speedUp, atLeast(1));
  if (verdict === 'undecided') return `This run cannot tell whether parallelism pays: ${speed}.`;
  if (verdict === 'fails') {
    return `Parallelism does not pay: ${speed}. Make the tasks larger, or use a pool only to keep the main thread free.`;
  }
  return fastest(cells) === parallel
    ? `Parallelism pays: ${speed}.`
    : `Parallelism does not pay: ${speed}, but on one thread it is faster still.`;
}

export function ownWorkloadSections(data: Measurements): Blocks {
  return data.inGroups('custom').map(({ id, title }, index) => {
    const rows = data.cells(id).map(({ cell, time }) => ({
      ...data.key(cell.contender),
      group: plural(cell.threads, 'thread') + (cell.oversubscribed ? ', oversubscribed' : ''),
      estimate: time,
    }));
    const caption = {
      name: `your-workload-${index + 1}`,
      title,
      subtitle: 'Time for one run; less is better',
    };
    return section(
      2,
      `Your workload: ${title}`,
      paragraph(advice(data, id)),
      figure(rowsChart({ ...caption, unit: nanoseconds }, rows)),
    );
  });
}

function fastest(cells: readonly Measured[]): Measured | undefined {
  return cells.toSorted((a, b) => a.time.value - b.time.value)[0];
}
