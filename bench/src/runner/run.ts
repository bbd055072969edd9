/** Runs a suite's jobs one at a time, in rounds, each round in a new random order. */
import { arch, availableParallelism, cpus, totalmem, type } from 'node:os';
import { shuffle } from 'simple-statistics';
import { type Job, type PlannedCell, type Profile, processesFor, type Suite } from '../plan/job.js';
import { type Environment, RESULTS_VERSION, type Results } from '../results/schema.js';
import { Ledger } from './ledger.js';
import { type Limits, runProcess } from './process.js';

/** An interval needs two processes. */
const LEAST_ROUNDS = 2;

export interface RunOptions extends Limits {
  readonly profile: Profile;
  /** Called after each job. `soFar` gives the results up to now. */
  onProgress?(job: Job, soFar: () => Results): void;
}

export function describeEnvironment(versions: Suite['versions']): Environment {
  return {
    cpu: cpus()[0]?.model.trim() ?? 'unknown',
    cores: availableParallelism(),
    memoryBytes: totalmem(),
    os: type(),
    arch: arch(),
    versions: { node: process.versions.node, v8: process.versions.v8, ...versions },
  };
}

export async function runSuite(suite: Suite, options: RunOptions): Promise<Results> {
  const { budgetSeconds = Infinity } = options.profile;
  const started = new Date();
  const seconds = () => (Date.now() - started.getTime()) / 1000;
  const environment = describeEnvironment(suite.versions);
  const ledger = new Ledger(suite, environment.cores);
  const results = (complete: boolean): Results => {
    const cells = ledger.cells();
    return {
      version: RESULTS_VERSION,
      profile: options.profile.name,
      startedAt: started.toISOString(),
      seconds: Math.round(seconds()),
      complete,
      environment,
      workloads: suite.workloads.filter(({ id }) => cells.some((cell) => cell.workload === id)),
      contenders: suite.contenders.filter(({ id }) => cells.some((cell) => cell.contender === id)),
      cells,
      timeline: ledger.timeline,
    };
  };
  for (let round = 0; round < options.profile.processes; round++) {
    if (round >= LEAST_ROUNDS && (seconds() * (round + 1)) / round > budgetSeconds) break;
    for (const job of shuffle(suite.jobs.filter((job) => round < processesFor(job, options.profile)))) {
      await runJob(job, ledger, options);
      if (options.signal.aborted) return results(false);
      options.onProgress?.(job, () => results(false));
    }
  }
  return results(true);
}

/** A crash or a hang fails the cell that it happened in, and the job's other cells get a new process. */
async function runJob({ contender, cells, launch }: Job, ledger: Ledger, limits: Limits): Promise<void> {
  if ('missing' in launch) {
    for (const cell of cells) ledger.refuse(contender, cell, 'missing', launch.missing);
    return;
  }
  const pending: PlannedCell[] = cells.filter((cell) => ledger.isLive(contender, cell));
  while (pending.length > 0 && !limits.signal.aborted) {
    let explained = false;
    const ending = await runProcess(launch([...pending]), limits, (line) => {
      const index = pending.findIndex(
        (cell) => cell.workload === line.workload && cell.threads === line.threads,
      );
      if (index < 0) return;
      pending.splice(index, 1);
      ledger.record(contender, line);
      explained = 'error' in line;
    });
    if (pending.length > 0 && !explained && !limits.signal.aborted) {
      ledger.refuse(contender, pending.shift()!, 'failed', ending);
    }
  }
}
