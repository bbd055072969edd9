// Results files whose true values are known, so that a test can say what the report must conclude.
import { catalogue } from '../../dist/plan/catalogue.js';
import { PROFILES } from '../../dist/plan/profiles.js';
import { lineup } from '../../dist/ports/lineup.js';
import { renderReport } from '../../dist/report/index.js';
import { resultsSchema } from '../../dist/results/schema.js';

const suite = await catalogue({ profile: PROFILES.full, threads: [1, 2], log() {} });

/** Three processes whose geometric mean is `ms`. */
export function cell(workload, contender, threads, ms, { spread = 1.001, metrics = {}, ...rest } = {}) {
  const runs = [1 / spread, 1, spread].map((noise) => ({
    samples: [ms * noise],
    cpuMs: ms * threads,
    peakRssBytes: 50e6,
    metrics: Object.fromEntries(Object.entries(metrics).map(([name, value]) => [name, value * noise])),
  }));
  return { workload, contender, threads, oversubscribed: false, status: 'ok', runs, ...rest };
}

/** A cell given by its nanoseconds per operation. */
export function cellPerOp(workload, contender, threads, nanoseconds, options) {
  const { ops } = suite.workloads.find(({ id }) => id === workload);
  return cell(workload, contender, threads, (nanoseconds * ops) / 1e6, options);
}

export function results(cells, { cores = 2, workloads = [], contenders = [], ...rest } = {}) {
  return resultsSchema.parse({
    version: 1,
    profile: 'full',
    startedAt: '2020-01-01T00:00:00Z',
    seconds: 60,
    complete: true,
    environment: { cpu: 'a CPU', cores, memoryBytes: 2 ** 33, os: 'Linux', arch: 'x64', versions: {} },
    workloads: [...suite.workloads, ...workloads],
    contenders: [...suite.contenders, ...contenders],
    cells,
    ...rest,
  });
}

export function ownWorkload(name) {
  return { id: name, group: 'custom', title: name, description: name, ops: 1, unit: 'run' };
}

const METRICS = `steals parks p50Us p99Us cpuMsPerSecond rssPerWorkerBytes rssEarlyBytes rssLateBytes
  maxStallMs idleShare imbalance peakQueued`.split(/\s+/);

/** Every cell that the full profile plans, with arbitrary figures. */
export function everyCell() {
  const jobs = [...suite.jobs, ...lineup([1, 2]).map(({ id, cells }) => ({ contender: id, cells }))];
  const planned = jobs.flatMap(({ contender, cells }) => cells.map((cell) => ({ ...cell, contender })));
  return planned.map(({ workload, contender, threads }, index) => {
    const plain = contender.endsWith('sequential');
    const metrics = Object.fromEntries(METRICS.map((name) => [name, 1 + (index % 7)]));
    return cell(workload, contender, threads, plain ? 10 : 20 + (index % 23), { spread: 1.02, metrics });
  });
}

export const timeline = {
  title: 'A tree',
  contender: 'sab',
  threads: 2,
  events: [
    { name: 'root', ph: 'X', ts: 1000, dur: 100, tid: 0 },
    { name: 'nested', ph: 'X', ts: 1010, dur: 20, tid: 0 },
    { name: 'steal', ph: 'i', ts: 1050, tid: 1, args: { victim: 0 } },
    { name: 'child', ph: 'X', ts: 1050, dur: 50, tid: 1 },
  ],
};

export const filesOf = (results) => renderReport(results, { html: true, markdown: true });
export const markdownOf = (results) => renderReport(results, { markdown: true }).get('report.md');

/** The first table row that contains `text`. */
export function row(markdown, text) {
  return markdown.split('\n').find((line) => line.startsWith('|') && line.includes(text));
}
