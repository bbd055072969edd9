/** Puts cells that were measured again into earlier results. */
import { cellKey } from '../runner/ledger.js';
import { UsageError } from '../usage-error.js';
import type { Environment, Results } from './schema.js';

function machine({ cpu, cores, versions }: Environment): string {
  return `${cpu}, ${cores} cores, Node ${versions.node}`;
}

/** Times from two machines make meaningless ratios. */
export function checkSameMachine(earlier: Results, now: Environment): void {
  if (machine(earlier.environment) === machine(now)) return;
  throw new UsageError(
    `Those results are from ${machine(earlier.environment)}, and this is ${machine(now)}. Run without --update to start new ones.`,
  );
}

function replaced<Item>(
  earlier: readonly Item[],
  fresh: readonly Item[],
  key: (item: Item) => string,
): Item[] {
  return [...new Map([...earlier, ...fresh].map((item) => [key(item), item])).values()];
}

/** A cell that an interruption left with fewer than `processes` runs replaces nothing. */
export function updateResults(earlier: Results, fresh: Results, processes: number): Results {
  const finished = fresh.cells.filter(
    ({ status, runs }) => fresh.complete || status !== 'ok' || runs.length >= processes,
  );
  const versions = { ...earlier.environment.versions, ...fresh.environment.versions };
  return {
    ...earlier,
    seconds: earlier.seconds + fresh.seconds,
    environment: { ...earlier.environment, versions },
    workloads: replaced(earlier.workloads, fresh.workloads, ({ id }) => id),
    contenders: replaced(earlier.contenders, fresh.contenders, ({ id }) => id),
    cells: replaced(earlier.cells, finished, cellKey),
    timeline: fresh.timeline ?? earlier.timeline,
  };
}
