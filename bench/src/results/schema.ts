/** The shape of `results.json`: raw samples and the environment, from which the whole report is computed. */
import { z } from 'zod';

/** Raised whenever a change to this schema would make an older reader misread a file. */
export const RESULTS_VERSION = 1;

const amount = z.number().nonnegative();
const count = z.int().positive();

/** What one process measured for one cell. */
export const runSchema = z.object({
  /** Wall time of each timed iteration, in milliseconds. Of many, evenly spaced ranks are kept. */
  samples: z.array(amount).min(1),
  /** CPU time of the whole process per iteration, in milliseconds. */
  cpuMs: amount.optional(),
  /** The most resident memory that the process had held by the end of the cell. */
  peakRssBytes: amount.optional(),
  /** Further figures, such as `steals` per iteration. A name ends in its unit. */
  metrics: z.record(z.string(), z.number()).default({}),
});

const workloadSchema = z.object({
  id: z.string(),
  group: z.string(),
  title: z.string(),
  description: z.string(),
  /** How many of `unit` one iteration does, whatever the contender and the thread count. */
  ops: count,
  unit: z.string(),
  params: z.record(z.string(), z.union([z.number(), z.string()])).default({}),
  /** The known answer. Without one, contenders must agree with `sequential`, or else with each other. */
  answer: z.string().optional(),
});

const contenderSchema = z.object({
  id: z.string(),
  label: z.string(),
  kind: z.enum(['sequential', 'backend', 'peer', 'control', 'port']),
  language: z.string(),
  settings: z.string(),
});

const cellSchema = z.object({
  workload: z.string(),
  contender: z.string(),
  threads: count,
  /** More threads were busy than the machine has cores, counting a busy main thread. */
  oversubscribed: z.boolean(),
  /** `missing` lacks a toolchain or an addon. Only an `ok` cell has runs, and the others have a reason. */
  status: z.enum(['ok', 'failed', 'missing']),
  reason: z.string().optional(),
  /** What this cell sets beyond its contender's settings. */
  settings: z.string().optional(),
  /** One for each process. */
  runs: z.array(runSchema),
});

/** A Chrome trace event from `pool.trace()`. Times are in microseconds. */
const traceEventSchema = z.object({
  name: z.string(),
  ph: z.string(),
  ts: z.number(),
  dur: amount.optional(),
  tid: z.number(),
  cat: z.string().optional(),
  args: z.record(z.string(), z.unknown()).optional(),
});

export const timelineSchema = z.object({
  title: z.string(),
  contender: z.string(),
  threads: count,
  events: z.array(traceEventSchema),
});

const environmentSchema = z.object({
  cpu: z.string(),
  cores: count,
  memoryBytes: amount,
  os: z.string(),
  arch: z.string(),
  /** Runtimes, compilers and libraries by name, `node` among them. */
  versions: z.record(z.string(), z.string()),
});

export const resultsSchema = z
  .object({
    version: z.literal(RESULTS_VERSION),
    profile: z.enum(['smoke', 'quick', 'full']),
    startedAt: z.iso.datetime(),
    seconds: amount,
    /** False if the run was interrupted. Cells that no process reached are then absent. */
    complete: z.boolean(),
    environment: environmentSchema,
    workloads: z.array(workloadSchema),
    contenders: z.array(contenderSchema),
    cells: z.array(cellSchema),
    timeline: timelineSchema.optional(),
  })
  .superRefine((results, context) => {
    const workloads = new Set(results.workloads.map(({ id }) => id));
    const contenders = new Set(results.contenders.map(({ id }) => id));
    results.cells.forEach((cell, index) => {
      const refuse = (message: string) =>
        context.addIssue({ code: 'custom', path: ['cells', index], message });
      if (!workloads.has(cell.workload)) refuse(`workload "${cell.workload}" is not in "workloads"`);
      if (!contenders.has(cell.contender)) refuse(`contender "${cell.contender}" is not in "contenders"`);
      if (cell.status === 'ok' && cell.runs.length === 0) refuse('an "ok" cell needs at least one run');
    });
  });

export type Run = z.infer<typeof runSchema>;
export type Workload = z.infer<typeof workloadSchema>;
export type Contender = z.infer<typeof contenderSchema>;
export type Cell = z.infer<typeof cellSchema>;
export type Timeline = z.infer<typeof timelineSchema>;
export type Environment = z.infer<typeof environmentSchema>;
export type Results = z.infer<typeof resultsSchema>;
