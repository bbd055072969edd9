import { BACKENDS } from '../../plan/contenders.js';
import { linesChart } from '../charts/lines.js';
import { rowsChart } from '../charts/rows.js';
import { type Blocks, figure, paragraph, section } from '../document.js';
import { ratio } from '../estimate.js';
import { factor, nanoseconds, whole, withInterval } from '../format.js';
import { type Measurements, measuredOnly } from '../measurements.js';

export function scalingSection(data: Measurements): Blocks {
  const contenders = [...BACKENDS, 'rayon'];
  const curves = data
    .inGroups('fib', 'trees', 'data')
    .filter(
      ({ id }) => !id.startsWith('fib-') && BACKENDS.some((backend) => data.cells(id, backend).length > 1),
    )
    .flatMap(({ id, title }) =>
      contenders.map((contender) => ({
        ...data.key(contender),
        panel: title,
        points: measuredOnly(
          data.cells(id, contender).map(({ cell, time }) => ({
            x: cell.threads,
            estimate: ratio(data.sequential(id, contender)?.time, time),
          })),
        ),
      })),
    );
  const { cores } = data.results.environment;
  const chart = linesChart(
    {
      name: 'scaling',
      title: 'Speed-up over sequential code',
      subtitle: 'Each against plain code in its own language; more is better',
      x: { label: 'threads', unit: whole },
      y: { unit: factor },
      level: 1,
    },
    curves,
  );

  const overheads = measuredOnly([
    ...contenders.map((contender) => ({
      ...data.key(contender),
      estimate: data.forkOverhead('fib', contender),
    })),
    ...BACKENDS.map((backend) => `${backend}-eager`).map((contender) => ({
      ...data.key(contender),
      estimate: data.forkOverhead('fib-30', contender),
    })),
  ]);
  // Noise can make an overhead negative, which a log scale has no place for.
  const log = overheads.every(({ estimate }) => estimate.value > 0);
  const versusRayon = ratio(data.forkOverhead('fib', 'sab'), data.forkOverhead('fib', 'rayon'));

  return section(
    2,
    'Scaling and the cost of a fork',
    chart && [
      paragraph(
        'Speed-up is over plain code with no scheduler, not over one worker. The point at one thread therefore shows ',
        'what scheduling costs, and the slope shows how well the work spreads. ',
        'Unless its title names a cutoff, a recursive workload forks at every node, which is a scheduler’s hardest case.',
        curves.some(({ points }) => points.some(({ x }) => x > cores)) &&
          ` Points right of ${cores} are oversubscribed: they have more threads than the machine has cores.`,
      ),
      figure(chart),
    ],
    overheads.length > 0 && [
      paragraph(
        'A fork’s overhead is one worker’s time on fib, less the sequential time, divided by the number of forks. ',
        'By default most forks never reach a queue, so the eager rows are the ones that compare queues.',
        versusRayon &&
          ` On sab a fork costs ${withInterval(versusRayon)} what it costs in Rayon, Rust’s fork/join library.`,
      ),
      figure(
        rowsChart(
          {
            name: 'fork-overhead',
            title: 'Overhead of one fork and join',
            subtitle: log ? 'Log scale; less is better' : 'Less is better',
            unit: nanoseconds,
            log,
          },
          overheads,
        ),
      ),
    ],
  );
}
