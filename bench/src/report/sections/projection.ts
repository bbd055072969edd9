import { linesChart, type Series } from '../charts/lines.js';
import {
  type Blocks,
  bullets,
  code,
  figure,
  listing,
  note,
  paragraph,
  section,
  strong,
} from '../document.js';
import { Estimate } from '../estimate.js';
import { count, nanoseconds, percent, plural, whole, withInterval } from '../format.js';
import type { Measurements } from '../measurements.js';

const CORES = [1, 2, 4, 8, 16, 32, 64];
const WORKLOAD = 'policy-skewed';
const SECOND = Estimate.exact(1e9);

export function projectionSection(data: Measurements): Blocks {
  const { threads } = data;
  const lockedTask = data.at(WORKLOAD, 'locked-fifo', 1)?.perOp;
  const critical = data.at('queue-inject', 'bare-mutex')?.perOp;
  const stealingTask = data.at(WORKLOAD, 'bare-sab', 1)?.perOp;
  const steal = data.at('queue-steal', 'bare-sab', 2)?.perOp;
  const steals = data.at(WORKLOAD, 'bare-sab')?.metric('steals');
  if (threads < 2 || !lockedTask || !critical || !stealingTask || !steal || !steals) return undefined;
  const stealRate = steals.over(data.workload(WORKLOAD)!.ops * (threads - 1));

  const locked = (cores: number) => {
    const shared = lockedTask.over(cores);
    return SECOND.over(cores > 1 && critical.value > shared.value ? critical : shared);
  };
  const stealing = (cores: number) =>
    SECOND.times(cores).over(stealingTask.plus(steal.times(stealRate).times(cores - 1)));
  const series = (contender: string, model: (cores: number) => Estimate): Series[] => [
    { ...data.key(contender), model: true, points: CORES.map((x) => ({ x, estimate: model(x) })) },
    {
      ...data.key(contender),
      points: data
        .cells(WORKLOAD, contender)
        .filter(({ cell }) => !cell.oversubscribed)
        .map(({ cell, perOp }) => ({ x: cell.threads, estimate: SECOND.over(perOp) })),
    },
  ];
  const most = CORES.at(-1)!;

  return section(
    2,
    `A projection to ${most} cores`,
    note(
      strong('This is a model, not a measurement.'),
      ` Only the dots, up to ${plural(threads, 'core')}, were measured. It leaves out memory bandwidth, `,
      'and the way that locks and steals get dearer as more cores compete, so read both lines as ceilings.',
    ),
    paragraph(
      'A lock serves one thread at a time, so its throughput stops growing once it is always held. ',
      'Stealing has no such shared step, and pays only for steals, which grow with the number of thieves. ',
      `At ${most} cores the model gives stealing ${withInterval(stealing(most).over(locked(most)))} the throughput of the lock.`,
    ),
    figure(
      linesChart(
        {
          name: 'projection',
          title: `Model: the skewed tree on up to ${most} cores`,
          subtitle: 'Tasks per second; more is better. Dashed lines are the model, dots are measured.',
          x: { label: 'cores', unit: whole, log: true },
          y: { unit: (value) => `${count(value)}/s`, log: true },
        },
        [...series('bare-sab', stealing), ...series('locked-fifo', locked)],
      ),
    ),
    listing('locked(n)   = min(n / L, 1 / c), for n > 1\nstealing(n) = n / (W + (n − 1) · r · s)'),
    bullets([
      [code('L'), `, a task on one thread with the locked queue: ${withInterval(lockedTask, nanoseconds)}`],
      [code('c'), `, a task’s two critical sections, contended: ${withInterval(critical, nanoseconds)}`],
      [code('W'), `, a task on one thread with stealing queues: ${withInterval(stealingTask, nanoseconds)}`],
      [code('s'), `, a push and its steal, contended: ${withInterval(steal, nanoseconds)}`],
      [code('r'), `, steals per task for each added thread: ${withInterval(stealRate, percent)}`],
    ]),
  );
}
