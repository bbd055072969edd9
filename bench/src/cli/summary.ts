/** The table that ends a run in the terminal: medians only. The report has the intervals. */
import Table from 'cli-table3';
import { median } from 'simple-statistics';
import { BACKENDS } from '../plan/contenders.js';
import { nanoseconds, number } from '../report/format.js';
import type { Cell, Results, Workload } from '../results/schema.js';

/** With more cells than this, each workload gets one row instead of each cell. */
const MOST_DETAILED = 120;
const MOST_REASONS = 20;

const duration = (ms: number) => nanoseconds(ms * 1e6);

function wallMs({ runs }: Cell): number {
  return median(runs.map(({ samples }) => median(samples)));
}

function nameOf({ contender, threads, oversubscribed }: Cell): string {
  return `${contender} ×${threads}${oversubscribed ? '*' : ''}`;
}

function draw(head: string[], rows: string[][]): string {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  return table.toString();
}

function detailedRows({ id, ops, unit }: Workload, cells: Cell[]): string[][] {
  const sequential = cells.find(({ contender }) => contender === 'sequential');
  return cells.map((cell, index) => {
    const metrics = Object.keys(cell.runs[0]!.metrics).map(
      (name) => `${name} ${number(median(cell.runs.map((run) => run.metrics[name] ?? 0)))}`,
    );
    return [
      index === 0 ? id : '',
      nameOf(cell),
      duration(wallMs(cell)),
      `${duration(wallMs(cell) / ops)}/${unit}`,
      sequential ? `${(wallMs(sequential) / wallMs(cell)).toFixed(2)}×` : '',
      metrics.join(', '),
    ];
  });
}

/** Each backend and the fastest peer, on the most threads that `sab` ran the workload with. */
function briefRows({ id }: Workload, cells: Cell[], peers: Set<string>): string[][] {
  const sab = cells.findLast(({ contender }) => contender === 'sab');
  if (!sab) return [];
  const timeOf = (wanted: string) => {
    const cell = cells.findLast(({ contender }) => contender === wanted);
    return cell ? duration(wallMs(cell)) : '';
  };
  const [peer] = cells
    .filter(({ contender, threads }) => peers.has(contender) && threads === sab.threads)
    .sort((one, other) => wallMs(one) - wallMs(other));
  const threads = `${sab.threads}${sab.oversubscribed ? '*' : ''}`;
  const times = ['sequential', ...BACKENDS].map(timeOf);
  return [[id, threads, ...times, peer ? `${duration(wallMs(peer))} ${peer.contender}` : '']];
}

function problems(cells: Cell[]): string[] {
  const lines = new Set(
    cells
      .filter(({ status }) => status !== 'ok')
      .map((cell) =>
        cell.status === 'missing'
          ? `Skipped: ${cell.reason}`
          : `Failed: ${cell.workload} on ${nameOf(cell)}: ${cell.reason}`,
      ),
  );
  const unlisted = lines.size - MOST_REASONS;
  return [
    ...[...lines].slice(0, MOST_REASONS),
    ...(unlisted > 0 ? [`The report lists ${unlisted} more.`] : []),
  ];
}

export function summarize({ workloads, contenders, cells }: Results): string {
  const measured = ({ id }: Workload) => cells.filter((cell) => cell.workload === id && cell.status === 'ok');
  const peers = new Set(contenders.filter(({ kind }) => kind === 'peer').map(({ id }) => id));
  // The wall time of a light load is set by its clock, and features are too many for a summary.
  const headline = workloads.filter(({ group }) => group !== 'features' && group !== 'light');
  const brief = headline.flatMap((workload) => briefRows(workload, measured(workload), peers));
  const table =
    cells.length > MOST_DETAILED && brief.length > 0
      ? draw(['workload', 'threads', 'sequential', ...BACKENDS, 'fastest peer'], brief)
      : draw(
          ['workload', 'contender', 'time', 'each', 'speed-up', ''],
          workloads.flatMap((workload) => detailedRows(workload, measured(workload))),
        );
  const footnote = cells.some((cell) => cell.oversubscribed) ? ['* more busy threads than cores'] : [];
  return [table, ...footnote, ...problems(cells)].join('\n');
}
