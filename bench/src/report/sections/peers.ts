import { BACKENDS } from '../../plan/contenders.js';
import { comparedAt } from '../backends.js';
import { rowsChart } from '../charts/rows.js';
import { type Blocks, figure, fold, paragraph, section, table } from '../document.js';
import { bytes, nanoseconds, number, plural, type Unit, withInterval } from '../format.js';
import { byMetric, type Cost, type Measured, type Measurements, measuredOnly } from '../measurements.js';
import { atLeast, judge } from '../verdict.js';

interface Measure {
  readonly name: string;
  readonly cost: Cost;
  readonly unit: Unit;
}

const microseconds: Unit = (value) => nanoseconds(value * 1e3);
const milliseconds: Unit = (value) => nanoseconds(value * 1e6);
const metric = (id: string, name: string, unit: Unit): Measure => ({ name, cost: byMetric(id), unit });
const perCall: Measure = { name: 'per call', cost: ({ perOp }) => perOp, unit: nanoseconds };
const perRun: Measure = { name: '', cost: ({ time }) => time, unit: nanoseconds };
const p50 = metric('p50Us', 'median latency', microseconds);
const p99 = metric('p99Us', 'p99 latency', microseconds);
const cpu = metric('cpuMsPerSecond', 'CPU', (value) => `${number(value)} ms/s`);

/** What each workload is about, where that is not the time of a run. */
const MEASURES: readonly (readonly [RegExp, readonly Measure[]])[] = [
  [/^burst-/, [perCall]],
  [/^roundtrip-/, [p50]],
  [/^idle$/, [cpu]],
  [/^trickle$/, [cpu, p50]],
  [/^startup$/, [perRun, metric('rssPerWorkerBytes', 'memory per worker', bytes)]],
  [/^flood$/, [metric('maxStallMs', 'longest stall', milliseconds)]],
  [/^short-beside-long$/, [p50, p99]],
];

export const OVERSUBSCRIBED =
  '† More threads were busy than the machine has cores, counting a busy main thread.';
export const dagger = (measured: Measured | undefined) => (measured?.cell.oversubscribed ? ' †' : '');

export function peersSection(data: Measurements): Blocks {
  const backend = BACKENDS.find((id) =>
    data.results.cells.some((cell) => cell.contender === id && cell.status === 'ok'),
  );
  return (
    (backend &&
      section(2, 'Against other pools and runtimes', nodePools(data, backend), otherLanguages(data))) ||
    undefined
  );
}

function nodePools(data: Measurements, backend: string): Blocks {
  const comparisons = data.results.workloads
    .filter(({ group }) => group !== 'features')
    .flatMap(({ id, title }) =>
      data.cells(id, backend).flatMap((own) =>
        (MEASURES.find(([pattern]) => pattern.test(id))?.[1] ?? [perRun]).flatMap((measure) => {
          const best = data.leadOverPeers(id, backend, own.cell.threads, measure.cost);
          return best
            ? [{ title, own, measure, ...best, rival: data.at(id, best.peer, own.cell.threads)! }]
            : [];
        }),
      ),
    );
  if (comparisons.length === 0) return undefined;
  const having = (verdict: string) => comparisons.filter(({ lead }) => judge(lead, atLeast(1)) === verdict);
  const comparisonTable = (rows: typeof comparisons) => [
    table(
      ['Workload', 'Threads', backend, 'Best peer', `Peer ÷ ${backend}`],
      rows.map(({ title, own, rival, peer, lead, measure: { name, cost, unit } }) => [
        name ? `${title}: ${name}` : title,
        `${own.cell.threads}${dagger(own)}`,
        unit(cost(own)!.value),
        `${unit(cost(rival)!.value)}, ${data.label(peer)}`,
        withInterval(lead),
      ]),
    ),
    rows.some(({ own }) => own.cell.oversubscribed) && paragraph(OVERSUBSCRIBED),
  ];
  const losses = having('fails');

  return [
    paragraph(
      'The Node peers are worker pools that send each call as a message. They have no nested tasks, ',
      'so on recursive work they get a flat split made by hand, and pay for no forks. ',
      `Of ${plural(comparisons.length, 'comparison')} with the best peer, ${backend} is ahead in ${having('holds').length} `,
      `and behind in ${losses.length}, with ${having('undecided').length} undecided.`,
    ),
    figure(callsChart(data)),
    fold(`Where a peer is ahead (${losses.length})`, losses.length > 0 && comparisonTable(losses)),
    fold(`Every comparison with a Node peer (${comparisons.length})`, comparisonTable(comparisons)),
  ];
}

function callsChart(data: Measurements) {
  const rows = (
    [
      ['burst-number', 'In bursts, per call', perCall],
      ['roundtrip-number', 'One at a time, median round trip', p50],
    ] as const
  ).flatMap(([workload, group, measure]) =>
    measuredOnly(
      data
        .cells(workload)
        .filter(({ cell }) => cell.threads === 1 && cell.contender !== 'sab-again')
        .map((measured) => ({
          ...data.key(measured.cell.contender),
          group,
          estimate: measure.cost(measured)?.times(measure === p50 ? 1e3 : 1),
        })),
    ).sort((a, b) => a.estimate.value - b.estimate.value),
  );
  const subtitle = 'A number to one worker and back; less is better';
  return rowsChart({ name: 'calls', title: 'The cost of a call', subtitle, unit: nanoseconds }, rows);
}

function otherLanguages(data: Measurements): Blocks {
  const ports = new Set(
    data.results.contenders.filter(({ language }) => language !== 'TypeScript').map(({ id }) => id),
  );
  const rows = data.inGroups('fib', 'trees').flatMap(({ id, title }) => {
    const threads = comparedAt(data, id);
    const cells = data
      .cells(id)
      .filter(({ cell }) => cell.threads === threads && !cell.contender.endsWith('sequential'))
      .filter(({ cell }) => cell.contender === 'sab' || ports.has(cell.contender));
    if (cells.length < 2) return [];
    return cells.map(({ cell, time }) => ({ ...data.key(cell.contender), group: title, estimate: time }));
  });
  const chart = rowsChart(
    {
      name: 'languages',
      title: 'Skua beside other languages’ schedulers',
      subtitle: `Time for one run on ${plural(data.threads, 'thread')}; less is better`,
      unit: nanoseconds,
    },
    rows,
  );
  return (
    chart && [
      paragraph(
        'The ports run the same inputs to the same answers. Their times include the speed of the language as well as that of its scheduler.',
      ),
      figure(chart),
    ]
  );
}
