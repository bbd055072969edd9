/** Times one cell inside a benchmark process, and prints its line. */
import { readFileSync } from 'node:fs';
import { Bench } from 'tinybench';
import type { Line } from '../plan/job.js';
import type { Timeline } from '../results/schema.js';
import { messageOf } from '../usage-error.js';
import { warmUp } from './warm-up.js';

const WARM_MS = 40;
const TIME_MS = 60;

type Metrics = Record<string, number>;

/** One contender's way through one workload. Only `run` is timed. */
export interface Trial<Result = unknown> {
  run(): Result | Promise<Result>;
  /** Reduces a result to the answer that is checked. By default the result is the answer. */
  answer?(result: Result): unknown;
  /** Restores the input before each iteration. */
  reset?(): void;
  /** Warms the same code on a smaller input, where `run` is too long to repeat. */
  readonly warm?: () => unknown;
  /** The least time to warm up for; 0 measures a cold start. */
  readonly warmMs?: number;
  /** The least time to measure for; 0 measures one iteration. */
  readonly timeMs?: number;
  /** Called between the warm-up and the first timed iteration. */
  start?(): void;
  /** Running totals, reported as their growth per iteration. */
  counters?(): Metrics;
  /** Called after the last iteration, with the means of an iteration. */
  metrics?(mean: { wallMs: number; cpuMs: number }): Metrics | Promise<Metrics>;
  timeline?(): Timeline | Promise<Timeline>;
  readonly settings?: string;
}

export type Measurement = Omit<Exclude<Line, { error: string }>, 'workload' | 'threads'>;

export async function measure<Result>(trial: Trial<Result>): Promise<Measurement> {
  const { warmMs = WARM_MS } = trial;
  const rehearse = () => {
    trial.reset?.();
    return trial.run();
  };
  if (warmMs > 0) await warmUp(trial.warm ?? rehearse, warmMs);
  trial.start?.();
  const before = trial.counters?.() ?? {};
  const { samples, wallMs, cpuMs, answer } = await time(trial);
  const metrics: Metrics = {};
  for (const [name, total] of Object.entries(trial.counters?.() ?? {})) {
    metrics[name] = (total - before[name]!) / samples.length;
  }
  Object.assign(metrics, await trial.metrics?.({ wallMs, cpuMs }));
  return {
    answer,
    samples: [...samples],
    cpuMs,
    peakRssBytes: peakRssBytes(),
    metrics,
    settings: trial.settings,
    timeline: await trial.timeline?.(),
  };
}

/** Prints the cell's measurement, or why there is none. Returns whether it succeeded. */
export async function reportCell(
  { workload, threads }: { workload: string; threads: number },
  measureCell: () => Promise<Measurement>,
): Promise<boolean> {
  const outcome = await measureCell().catch((error: unknown) => ({ error: messageOf(error) }));
  // The leading newline ends any line that a task left unfinished.
  const line = `\n${JSON.stringify({ workload, threads, ...outcome })}\n`;
  await new Promise((resolve) => process.stdout.write(line, resolve));
  return !('error' in outcome);
}

async function time<Result>(trial: Trial<Result>) {
  const answers = new Set<string>();
  let result: Result;
  let cpuAtStart: NodeJS.CpuUsage;
  let cpuMicros = 0;
  const bench = new Bench({
    time: trial.timeMs ?? TIME_MS,
    iterations: 1,
    warmup: false,
    throws: true,
    retainSamples: true,
  });
  bench.add(
    'cell',
    async () => {
      result = await trial.run();
    },
    {
      async: true,
      beforeEach() {
        trial.reset?.();
        cpuAtStart = process.cpuUsage();
      },
      afterEach() {
        const { user, system } = process.cpuUsage(cpuAtStart);
        cpuMicros += user + system;
        answers.add(String(trial.answer ? trial.answer(result) : result));
      },
    },
  );
  const [task] = await bench.run();
  const [answer, other] = answers;
  if (other !== undefined) throw new Error(`the answer changed between iterations: ${answer}, then ${other}`);
  if (task?.result.state !== 'completed') throw new Error(`timing ended as "${task?.result.state}"`);
  const { samples, mean } = task.result.latency;
  return { samples: samples!, wallMs: mean, cpuMs: cpuMicros / 1000 / samples!.length, answer: answer! };
}

/** On Linux, `maxRSS` starts from the size of the parent process, while `VmHWM` is this one's alone. */
function peakRssBytes(): number {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS * 1024;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]) * 1024;
}
