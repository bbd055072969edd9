import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { Line, PlannedCell, Suite } from '../plan/job.js';
import type { Cell, Timeline } from '../results/schema.js';

const MAX_SAMPLES = 15;
const CHECKOUT = fileURLToPath(new URL('../../../', import.meta.url));

export function cellKey({
  workload,
  contender,
  threads,
}: Pick<Cell, 'workload' | 'contender' | 'threads'>): string {
  return JSON.stringify([workload, contender, threads]);
}

/** Four digits are finer than any timing here, and keep the file small. */
function rounded(value: number): number {
  return Number(value.toPrecision(4));
}

/** Keeps evenly spaced ranks of many samples, among them the least, the median and the greatest. */
function thinned(samples: readonly number[]): readonly number[] {
  if (samples.length <= MAX_SAMPLES) return samples;
  const sorted = samples.toSorted((one, other) => one - other);
  const step = (sorted.length - 1) / (MAX_SAMPLES - 1);
  return Array.from({ length: MAX_SAMPLES }, (_, rank) => sorted[Math.round(rank * step)]!);
}

/** Gathers what the processes report into cells, and checks their answers. */
export class Ledger {
  timeline: Timeline | undefined;
  readonly #suite: Suite;
  readonly #entries = new Map<string, { cell: Cell; answer?: string }>();

  constructor(suite: Suite, cores: number) {
    this.#suite = suite;
    for (const { contender, cells } of suite.jobs) {
      for (const { workload, threads, busyThreads = threads, settings } of cells) {
        const oversubscribed = busyThreads > cores;
        const cell: Cell = { workload, contender, threads, oversubscribed, status: 'ok', settings, runs: [] };
        this.#entries.set(cellKey(cell), { cell });
      }
    }
  }

  /** Whether the cell is worth another process. */
  isLive(contender: string, planned: PlannedCell): boolean {
    return this.#entry(contender, planned).cell.status === 'ok';
  }

  record(contender: string, line: Line): void {
    const entry = this.#entry(contender, line);
    if ('error' in line) {
      this.refuse(contender, line, 'failed', line.error);
    } else if ((entry.answer ?? line.answer) !== line.answer) {
      this.refuse(
        contender,
        line,
        'failed',
        `the answer changed between processes: ${entry.answer}, then ${line.answer}`,
      );
    } else {
      entry.answer = line.answer;
      entry.cell.settings ??= line.settings;
      entry.cell.runs.push({
        samples: thinned(line.samples).map(rounded),
        cpuMs: line.cpuMs && rounded(line.cpuMs),
        peakRssBytes: line.peakRssBytes,
        metrics: Object.fromEntries(
          Object.entries(line.metrics).map(([name, value]) => [name, rounded(value)]),
        ),
      });
      this.timeline ??= line.timeline;
    }
  }

  refuse(contender: string, planned: PlannedCell, status: 'failed' | 'missing', reason: string): void {
    // Results get published, so they hold no path of this machine.
    const portable = reason.replaceAll(CHECKOUT, '').replaceAll(`${homedir()}/`, '~/');
    Object.assign(this.#entry(contender, planned).cell, { status, reason: portable, runs: [] });
  }

  /** The cells reached so far, in the catalogue's order. Those with a wrong answer have failed. */
  cells(): Cell[] {
    const all = [...this.#entries.values()].filter(
      ({ cell }) => cell.status !== 'ok' || cell.runs.length > 0,
    );
    return this.#suite.workloads.flatMap(({ id, answer: known }) => {
      const entries = all.filter(({ cell }) => cell.workload === id);
      const answered = entries.filter(({ cell }) => cell.status === 'ok');
      const reference = answered.find(({ cell }) => cell.contender === 'sequential') ?? answered[0];
      const expected = known ?? reference?.answer;
      const source = known === undefined ? `${reference?.cell.contender} gives` : 'the known one is';
      return entries.map(({ cell, answer }): Cell => {
        if (cell.status !== 'ok' || answer === expected) return cell;
        return {
          ...cell,
          status: 'failed',
          reason: `wrong answer ${answer}: ${source} ${expected}`,
          runs: [],
        };
      });
    });
  }

  #entry(contender: string, { workload, threads }: PlannedCell) {
    return this.#entries.get(cellKey({ workload, contender, threads }))!;
  }
}
