import { median } from 'simple-statistics';
import type { Cell, Results, Run, Workload } from '../results/schema.js';
import type { Key } from './charts/chart.js';
import { colourOf } from './charts/colours.js';
import { Estimate, ratio } from './estimate.js';

/** A cell that ran, summarised over its processes. Times are in nanoseconds. */
export class Measured {
  readonly cell: Cell;
  /** For one iteration. */
  readonly time: Estimate;
  /** For one of the workload's operations. */
  readonly perOp: Estimate;

  constructor(cell: Cell, workload: Workload) {
    this.cell = cell;
    this.time = Estimate.of(cell.runs.map(({ samples }) => median(samples) * 1e6));
    this.perOp = this.time.over(workload.ops);
  }

  metric(name: string): Estimate | undefined {
    return this.figure(({ metrics }) => metrics[name]);
  }

  figure(read: (run: Run) => number | undefined): Estimate | undefined {
    const values = this.cell.runs.map(read).filter((value) => value !== undefined);
    return values.length > 0 ? Estimate.of(values) : undefined;
  }
}

/** Picks the figure to compare cells by. Less is better. */
export type Cost = (measured: Measured) => Estimate | undefined;
export const byTime: Cost = ({ time }) => time;
export function byMetric(name: string): Cost {
  return (measured) => measured.metric(name);
}

/** Looks up a results file. Anything that was not measured is `undefined`. */
export class Measurements {
  readonly results: Results;
  /** The thread count for comparisons: the most that was run without exceeding the cores. */
  readonly threads: number;
  readonly #measured: Measured[];

  constructor(results: Results) {
    this.results = results;
    this.#measured = results.cells
      .filter(({ status }) => status === 'ok')
      .map((cell) => new Measured(cell, this.workload(cell.workload)!))
      .sort((a, b) => a.cell.threads - b.cell.threads);
    const counts = this.#measured
      .filter(({ cell }) => !isSequential(cell.contender))
      .map(({ cell }) => cell.threads);
    this.threads = counts.findLast((count) => count <= results.environment.cores) ?? counts[0] ?? 1;
  }

  workload(id: string): Workload | undefined {
    return this.results.workloads.find((workload) => workload.id === id);
  }

  title(workload: string): string {
    return this.workload(workload)?.title ?? workload;
  }

  inGroups(...groups: string[]): Workload[] {
    return this.results.workloads.filter(({ group }) => groups.includes(group));
  }

  label(contender: string): string {
    return this.results.contenders.find(({ id }) => id === contender)?.label ?? contender;
  }

  /** How every chart shows this contender. */
  key(contender: string): Key {
    return {
      label: this.label(contender),
      colour: colourOf(contender),
      hollow: contender.endsWith('-eager'),
    };
  }

  /** A workload's cells, or one contender's, by rising thread count. */
  cells(workload: string, contender?: string): Measured[] {
    return this.#measured.filter(
      ({ cell }) => cell.workload === workload && cell.contender === (contender ?? cell.contender),
    );
  }

  at(workload: string, contender: string, threads = this.threads): Measured | undefined {
    return this.cells(workload, contender).find(({ cell }) => cell.threads === threads);
  }

  /** Plain code in the same language as `contender`. */
  sequential(workload: string, contender = 'sab'): Measured | undefined {
    const language = (id: string) => this.results.contenders.find((other) => other.id === id)?.language;
    return this.cells(workload).find(
      ({ cell }) =>
        isSequential(cell.contender) && language(cell.contender) === (language(contender) ?? 'TypeScript'),
    );
  }

  speedUp(workload: string, contender: string, threads?: number): Estimate | undefined {
    return ratio(this.sequential(workload, contender)?.time, this.at(workload, contender, threads)?.time);
  }

  /** What one worker takes beyond sequential code, for each fork. */
  forkOverhead(workload: string, contender: string): Estimate | undefined {
    const plain = this.sequential(workload, contender);
    return plain && this.at(workload, contender, 1)?.perOp.minus(plain.perOp);
  }

  /** How many times as costly `a` is as `b`. */
  compare(workload: string, a: string, b: string, threads?: number, cost = byTime): Estimate | undefined {
    const [first, second] = [a, b].map((contender) => this.at(workload, contender, threads));
    return ratio(first && cost(first), second && cost(second));
  }

  /** The Node peer that costs least here, and how many times as costly it is as `contender`. */
  leadOverPeers(workload: string, contender: string, threads?: number, cost = byTime) {
    const [best] = this.results.contenders
      .filter(({ kind }) => kind === 'peer')
      .flatMap(({ id }) => {
        const lead = this.compare(workload, id, contender, threads, cost);
        return lead ? [{ peer: id, lead }] : [];
      })
      .sort((a, b) => a.lead.value - b.lead.value);
    return best;
  }
}

function isSequential(contender: string): boolean {
  return contender === 'sequential' || contender.endsWith('-sequential');
}

/** Keeps the entries that have an estimate. */
export function measuredOnly<Entry extends { estimate: Estimate | undefined }>(entries: readonly Entry[]) {
  return entries.filter((entry): entry is Entry & { estimate: Estimate } => entry.estimate !== undefined);
}
