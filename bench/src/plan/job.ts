/** What the runner runs. A cell is a workload × contender × threads; a job is one process that times some. */
import { z } from 'zod';
import { type Contender, type Results, runSchema, timelineSchema, type Workload } from '../results/schema.js';

export interface Profile {
  readonly name: Results['profile'];
  /** How many fresh processes time each cell. */
  readonly processes: number;
  /** On a slow or busy machine, no round after the second starts if it would end later than this. */
  readonly budgetSeconds?: number;
}

export interface PlannedCell {
  readonly workload: string;
  readonly threads: number;
  /** How many threads compute at once, a busy main thread included. By default, `threads`. */
  readonly busyThreads?: number;
  readonly settings?: string;
}

export interface Command {
  readonly file: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export interface Job {
  readonly contender: string;
  readonly cells: readonly PlannedCell[];
  /** Caps the profile's processes, for a long job that no verdict on time rests on. */
  readonly mostProcesses?: number | undefined;
  /** The process that times the given cells, which are some of `cells`, or why there can be none. */
  readonly launch: ((cells: readonly PlannedCell[]) => Command) | { readonly missing: string };
}

export function processesFor(job: Job, profile: Profile): number {
  return Math.min(profile.processes, job.mostProcesses ?? Infinity);
}

export interface Suite {
  readonly workloads: readonly Workload[];
  readonly contenders: readonly Contender[];
  readonly jobs: readonly Job[];
  /** The versions of the runtimes and libraries that the jobs use. */
  readonly versions: Readonly<Record<string, string>>;
}

export interface SuiteRequest {
  readonly profile: Profile;
  /** The thread counts to sweep, in ascending order. */
  readonly threads: readonly number[];
  /** Whether the user chose this cell. The runner drops the others, so this only saves needless builds. */
  wants(workload: Pick<Workload, 'id' | 'group'>, contender: string): boolean;
  /** The interpreters that `--python` and `--python-free` name. */
  readonly python?: string | undefined;
  readonly pythonFree?: string | undefined;
  log(message: string): void;
}

const cellName = { workload: z.string(), threads: z.int() };

/** The line of JSON that a process prints for each cell, in every language. */
export const lineSchema = z.union([
  z.object({ ...cellName, error: z.string() }),
  runSchema.extend({
    ...cellName,
    /** What every iteration gave. */
    answer: z.union([z.string(), z.number()]).transform(String),
    settings: z.string().optional(),
    timeline: timelineSchema.optional(),
  }),
]);

export type Line = z.output<typeof lineSchema>;
