import { rowsChart } from '../charts/rows.js';
import { type Blocks, figure, paragraph, section, table } from '../document.js';
import { count, factor, nanoseconds, percent, withInterval } from '../format.js';
import type { Measurements } from '../measurements.js';

/** The threads that `policy-sleep` runs on. */
export const SLEEPERS = 32;

export function loadBalanceSection(data: Measurements): Blocks {
  const cells = data.cells('policy-sleep').filter(({ cell }) => cell.threads === SLEEPERS);
  if (cells.length === 0) return undefined;
  const ideal = data.workload('policy-sleep')?.params.idealMs;
  const columns = [
    ['idleShare', percent],
    ['imbalance', factor],
    ['steals', count],
  ] as const;
  return section(
    2,
    `Load balance at ${SLEEPERS} threads`,
    paragraph(
      `A sleeping thread needs no core, so tasks that sleep show on any machine how a policy spreads an uneven tree over ${SLEEPERS} threads. `,
      'They are no stand-in for contention between that many busy cores. ',
      `“${data.label('bare-sab')}” steals half, from a random victim, and each other row changes one thing.`,
      typeof ideal === 'number' && ` A perfect split would take ${nanoseconds(ideal * 1e6)}.`,
    ),
    figure(
      rowsChart(
        {
          name: 'load-balance',
          title: `Sleeping tasks on ${SLEEPERS} threads`,
          subtitle: 'Time to finish; less is better',
          unit: nanoseconds,
        },
        cells.map(({ cell, time }) => ({ ...data.key(cell.contender), estimate: time })),
      ),
    ),
    table(
      ['Policy', 'Thread time idle', 'Busiest thread ÷ mean', 'Steals'],
      cells.map((measured) => [
        data.label(measured.cell.contender),
        ...columns.map(([name, unit]) => {
          const estimate = measured.metric(name);
          return estimate && withInterval(estimate, unit);
        }),
      ]),
    ),
  );
}
