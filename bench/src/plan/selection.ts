/** Narrows the catalogue to what the flags chose. */
import type { Workload } from '../results/schema.js';
import { UsageError } from '../usage-error.js';
import { BACKENDS, backendOf } from './contenders.js';
import type { Suite } from './job.js';

export interface Selection {
  /** Ids, groups, or prefixes that end in `*`. */
  readonly workloads?: readonly string[] | undefined;
  readonly backends?: readonly string[] | undefined;
  readonly contenders?: readonly string[] | undefined;
}

type Named = Pick<Workload, 'id' | 'group'>;

function matches(pattern: string, { id, group }: Named): boolean {
  if (pattern.endsWith('*')) return id.startsWith(pattern.slice(0, -1));
  return pattern === id || pattern === group;
}

export function isWanted(
  { workloads, backends, contenders }: Selection,
  workload: Named,
  contender: string,
): boolean {
  if (workloads && !workloads.some((pattern) => matches(pattern, workload))) return false;
  // Sequential code gives the answer to check against and the time to compare with.
  if (contender === 'sequential') return true;
  const backend = backendOf(contender);
  if (backends && backend && !backends.includes(backend)) return false;
  return contenders?.includes(contender) ?? true;
}

export function mergeSuites(suites: readonly Suite[]): Suite {
  const distinct = <Item extends { id: string }>(items: Item[]) =>
    items.filter((item, index) => items.findIndex(({ id }) => id === item.id) === index);
  return {
    workloads: distinct(suites.flatMap((suite) => suite.workloads)),
    contenders: distinct(suites.flatMap((suite) => suite.contenders)),
    jobs: suites.flatMap((suite) => suite.jobs),
    versions: Object.assign({}, ...suites.map((suite) => suite.versions)),
  };
}

export function listWorkloads(workloads: readonly Named[]): string {
  const idsOf = (name: string) => workloads.filter(({ group }) => group === name).map(({ id }) => id);
  const groups = new Set(workloads.map(({ group }) => group));
  return [...groups].map((group) => `  ${group}: ${idsOf(group).join(', ')}`).join('\n');
}

export function checkSelection(suite: Suite, selection: Selection): void {
  for (const pattern of selection.workloads ?? []) {
    if (suite.workloads.some((workload) => matches(pattern, workload))) continue;
    throw new UsageError(
      `There is no workload "${pattern}". The groups and their workloads are:\n${listWorkloads(suite.workloads)}`,
    );
  }
  const choices = [
    ['backend', selection.backends, BACKENDS],
    ['contender', selection.contenders, suite.contenders.map(({ id }) => id)],
  ] as const;
  for (const [kind, chosen, valid] of choices) {
    const unknown = chosen?.find((id) => !valid.includes(id));
    if (unknown !== undefined) {
      throw new UsageError(`There is no ${kind} "${unknown}". The ${kind}s are: ${valid.join(', ')}.`);
    }
  }
}

export function select(suite: Suite, selection: Selection): Suite {
  const workloads = new Map(suite.workloads.map((workload) => [workload.id, workload]));
  const jobs = suite.jobs
    .map((job) => ({
      ...job,
      cells: job.cells.filter(({ workload }) => isWanted(selection, workloads.get(workload)!, job.contender)),
    }))
    .filter(({ cells }) => cells.length > 0);
  if (jobs.length === 0)
    throw new UsageError('None of the chosen contenders runs any of the chosen workloads.');
  return { ...suite, jobs };
}
