import { costsOf, packageOf, rank } from '../backends.js';
import { rowsChart } from '../charts/rows.js';
import { type Blocks, figure, paragraph, section } from '../document.js';
import { ratio } from '../estimate.js';
import { list, nanoseconds, plural, withInterval } from '../format.js';
import { BACKENDS, type Measured, type Measurements } from '../measurements.js';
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

  const chosen = best.find(({ cell }) => cell.contender === ranking.choice)!;
  const setting = `${packageOf(ranking.choice)} on ${plural(chosen.cell.threads, 'thread')}`;
  const speedUp = ratio(data.sequential(workload)?.time, chosen.time);
  const speed = speedUp && `${setting} runs at ${withInterval(speedUp)} the speed of sequential code`;
  const pays = {
    holds:
      chosen.cell.threads > 1
        ? `Parallelism pays: ${speed}.`
        : `No run on several threads beat one thread, though ${speed}.`,
    fails: `Parallelism does not pay: ${speed}. Make the tasks larger, or use a pool only to keep the main thread free.`,
    undecided: `This run cannot tell whether parallelism pays: ${speed}.`,
    'not measured': 'Sequential code was not timed, so this run cannot tell whether parallelism pays.',
  }[judge(speedUp, atLeast(1))];

  const rivals = ranking.others.map(
    ({ backend, slower }) => `${backend} takes ${withInterval(slower)} as long`,
  );
  const reason =
    ranking.tied.length > 1
      ? `the intervals do not separate ${list(ranking.tied)}, and it is the simplest of them to run`
      : list(rivals) || 'it is the only one that ran';
  return [pays, `The backend to use is ${packageOf(ranking.choice)}: ${reason}.`, ...warning].join(' ');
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
