import type { Trial } from '../measure/measure.js';
import type { Stage } from '../pools/stage.js';
import type { Workload } from '../results/schema.js';

export interface Scope {
  /** The thread counts of a sweep. */
  readonly sweep: readonly number[];
  /** The greatest of them. */
  readonly most: number;
  /** False in the quick profile, which leaves out slow cells that no verdict needs. */
  readonly thorough: boolean;
  /** The peers for a workload in which they differ little: all of them, or in the quick profile piscina. */
  readonly peers: readonly string[];
}

export type Entry = readonly [contender: string, threads: number];

/** A workload: what the results say about it, who runs it, and how each kind of contender does. */
export interface Definition extends Omit<Workload, 'group' | 'params'> {
  readonly params?: Workload['params'];
  /** Everyone who runs it, apart from sequential code. */
  lineup(scope: Scope): Entry[];
  /** How many threads compute at once, if not just the workers. */
  busyThreads?(threads: number): number;
  /** Gets a process to itself, because it measures memory. */
  readonly alone?: boolean;
  /** Caps the profile's processes for a slow cell that no verdict on time rests on. */
  mostProcesses?(contender: string): number | undefined;
  /** Processes in each round of the full profile, for a cell that is `alone` and gives one sample a process. */
  readonly repeats?: number;
  sequential?(): Trial | Promise<Trial>;
  /** For every other contender. */
  pooled(stage: Stage): Promise<Trial>;
}

export const FEW_PROCESSES = 3;

/**
 * The warm-up of a job that takes milliseconds. It reaches a scheduler's rarer paths only a few times a run, so V8
 * takes a while to finish with them.
 */
export const LONG_WARM_MS = 300;

/** With thieves about, V8 spends its first second compiling the code that steals, on cores that the job needs. */
export function stealingWarmMs({ threads }: Stage): number {
  return threads > 1 ? 1000 : LONG_WARM_MS;
}

export function on(threads: number | readonly number[], ...contenders: readonly string[]): Entry[] {
  return contenders.flatMap((contender) => [threads].flat().map((count): Entry => [contender, count]));
}

export function withBusyMain(threads: number): number {
  return threads + 1;
}

/** Ties the type of a trial's `answer` to that of its `run`. */
export function trial<Result>(typed: Trial<Result>): Trial {
  return typed;
}
