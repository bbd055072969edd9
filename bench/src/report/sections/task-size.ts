import { BACKENDS } from '../../plan/contenders.js';
import { linesChart, type Series } from '../charts/lines.js';
import { type Blocks, figure, paragraph, section, table } from '../document.js';
import type { Estimate } from '../estimate.js';
import { factor, nanoseconds, plural } from '../format.js';
import { type Measurements, measuredOnly } from '../measurements.js';

type Points = Series['points'];

export function taskSizeSection(data: Measurements): Blocks {
  const sizes = data.results.workloads
    .filter(({ params }) => 'taskNs' in params)
    .flatMap(({ id }) => data.sequential(id) ?? [])
    .sort((a, b) => a.perOp.value - b.perOp.value);
  const sweep = (contender: string): Points =>
    measuredOnly(
      sizes.map(({ cell, perOp }) => ({ x: perOp.value, estimate: data.speedUp(cell.workload, contender) })),
    );
  const chart = linesChart(
    {
      name: 'task-size',
      title: 'Speed-up by task size',
      subtitle: `${plural(data.threads, 'thread')} against a plain loop; above 1× forking pays`,
      x: { label: 'work in one task', unit: nanoseconds, log: true },
      y: { unit: factor },
      level: 1,
    },
    BACKENDS.flatMap((backend) => [backend, `${backend}-eager`]).map((contender) => ({
      ...data.key(contender),
      points: sweep(contender),
    })),
  );
  if (!chart) return undefined;
  return section(
    2,
    'How small can a task be?',
    paragraph(
      'Every fork has a cost, so below some task size a plain loop wins. That size is the break-even point, ',
      'interpolated here between the measured sizes. Lazy publication is the default; eager sends every fork through the backend’s queue.',
    ),
    figure(chart),
    table(
      ['Backend', 'Break-even, lazy', 'Break-even, eager'],
      BACKENDS.map((backend) => [
        backend,
        breakEven(sweep(backend)),
        breakEven(sweep(`${backend}-eager`)),
      ]).filter(([, lazy, eager]) => lazy || eager),
    ),
  );
}

/** The size above which the speed-up stays over 1, and where the ends of its intervals do. */
function breakEven(points: Points): string | undefined {
  if (points.length === 0) return undefined;
  const size = crossing(points, ({ value }) => value);
  if (!points.every(({ estimate }) => estimate.bounded)) return `${size} (no interval)`;
  const [least, most] = [crossing(points, ({ high }) => high), crossing(points, ({ low }) => low)];
  return least === most ? size : `${size} (${least} to ${most})`;
}

function crossing(points: Points, read: (speedUp: Estimate) => number): string {
  const index = points.findLastIndex(({ estimate }) => read(estimate) < 1);
  const [below, above] = [points[index], points[index + 1]];
  if (!below) return `under ${nanoseconds(points[0]!.x)}`;
  if (!above) return `over ${nanoseconds(below.x)}`;
  const share = Math.log(read(below.estimate)) / Math.log(read(below.estimate) / read(above.estimate));
  return nanoseconds(below.x * (above.x / below.x) ** share);
}
