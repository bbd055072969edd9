import { max, min } from 'simple-statistics';
import type { Cell } from '../../results/schema.js';
import { type Blocks, bullets, code, fold, paragraph, section, strong, table } from '../document.js';
import { bytes, count, nanoseconds, percent, plural, type Unit, whole, withInterval } from '../format.js';
import { type Measurements, measuredOnly } from '../measurements.js';
import { dagger, OVERSUBSCRIBED } from './peers.js';

export function methodSection(data: Measurements): Blocks {
  const { cells, contenders, workloads, environment, profile, seconds } = data.results;
  const processes = cells.filter(({ status }) => status === 'ok').map(({ runs }) => runs.length);
  const [fewest, most] = processes.length > 0 ? [min(processes), max(processes)] : [0, 0];
  return section(
    2,
    'Method and environment',
    most > 0 &&
      paragraph(
        'A cell is one workload on one contender at one thread count. ',
        `Each of the ${plural(processes.length, 'cell')} ran in ${fewest < most ? `${fewest} to ` : ''}${plural(most, 'fresh process', 'fresh processes')}, `,
        'in shuffled order, with one contender to a process, and every answer was checked. ',
        'A process contributes the median of its warmed samples, and a cell is the geometric mean of its processes. ',
        'Intervals are Welch’s 95% t intervals over processes, carried through ratios and differences to first order. ',
        'They are not corrected for the number of comparisons, so about one in twenty will miss. ',
        'Every figure and verdict here is computed from ',
        code('results.json'),
        '.',
      ),
    noiseFloor(data),
    bullets([
      `${environment.cpu}, ${plural(environment.cores, 'core')}, ${bytes(environment.memoryBytes)}; ${environment.os}, ${environment.arch}`,
      Object.entries(environment.versions)
        .map((pair) => pair.join(' '))
        .join(', '),
      `The ${profile} profile, in ${seconds < 120 ? `${whole(seconds)} s` : `${whole(seconds / 60)} min`}`,
    ]),
    fold(
      'Contenders and their settings',
      table(
        ['Contender', 'Language', 'Settings'],
        contenders
          .filter(({ id }) => cells.some(({ contender }) => contender === id))
          .map(({ label, language, settings }) => [label, language, settings]),
      ),
      table(
        ['Setting for some cells', 'Contenders', 'Workloads'],
        gather(data, cells, ({ settings }) => settings),
      ),
    ),
    fold(
      'Workloads',
      table(
        ['Workload', 'What it does', 'Operations in a run'],
        workloads
          .filter(({ id }) => cells.some(({ workload }) => workload === id))
          .map(({ title, description, ops, unit }) => [title, description, `${whole(ops)} (${unit})`]),
      ),
    ),
    fold(`Every cell (${whole(processes.length)})`, everyCell(data)),
  );
}

export function absenteesSection(data: Measurements): Blocks {
  const rows = (['failed', 'missing'] as const).flatMap((status) =>
    gather(
      data,
      data.results.cells.filter((cell) => cell.status === status),
      ({ reason }) => reason ?? 'No reason was recorded.',
    ).map(([reason, contenders, workloads]) => [contenders, status, reason, workloads]),
  );
  return section(2, 'What did not run', table(['Contender', 'Status', 'Reason', 'Workloads'], rows));
}

/** One row for each distinct text: the text, its contenders and its workloads. */
function gather(data: Measurements, cells: readonly Cell[], read: (cell: Cell) => string | undefined) {
  const names = (all: string[]) => {
    const distinct = [...new Set(all)];
    return distinct.length > 5
      ? `${distinct.slice(0, 4).join('; ')}; and ${distinct.length - 4} more`
      : distinct.join('; ');
  };
  return [...new Set(cells.flatMap((cell) => read(cell) ?? []))].map((text) => {
    const members = cells.filter((cell) => read(cell) === text);
    return [
      text,
      names(members.map(({ contender }) => data.label(contender))),
      names(members.map(({ workload }) => data.title(workload))),
    ] as const;
  });
}

function noiseFloor(data: Measurements): Blocks {
  const pairs = measuredOnly(
    data.results.cells
      .filter(({ contender }) => contender === 'sab-again')
      .map(({ workload, threads }) => ({
        label: `${data.title(workload)}, ${plural(threads, 'thread')}`,
        estimate: data.compare(workload, 'sab-again', 'sab', threads),
      })),
  );
  if (pairs.length === 0) return undefined;
  const gaps = pairs.map(({ estimate: { value } }) => Math.max(value, 1 / value));
  return [
    paragraph(
      strong('Noise floor.'),
      ' sab also ran against itself under a second name (an A/A test), where the true ratio is 1×. ',
      `Chance alone made a difference of up to ${percent(max(gaps) - 1)}.`,
    ),
    table(
      ['A/A pair', 'Ratio'],
      pairs.map(({ label, estimate }) => [label, withInterval(estimate)]),
    ),
  ];
}

function everyCell(data: Measurements): Blocks {
  const cells = data.results.workloads.flatMap(({ id }) => data.cells(id));
  const show = (estimate: { value: number } | undefined, unit: Unit) => estimate && unit(estimate.value);
  return [
    table(
      ['Workload', 'Contender', 'Threads', 'Wall time', 'CPU time', 'Peak memory', 'Steals', 'Parks'],
      cells.map((measured) => [
        data.title(measured.cell.workload),
        data.label(measured.cell.contender),
        `${measured.cell.threads}${dagger(measured)}`,
        withInterval(measured.time, nanoseconds),
        show(measured.figure(({ cpuMs }) => cpuMs)?.times(1e6), nanoseconds),
        show(
          measured.figure(({ peakRssBytes }) => peakRssBytes),
          bytes,
        ),
        show(measured.metric('steals'), count),
        show(measured.metric('parks'), count),
      ]),
    ),
    cells.some(dagger) && paragraph(OVERSUBSCRIBED),
  ];
}
