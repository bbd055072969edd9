/** Turns workload definitions into the jobs that time them on Node. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../usage-error.js';
import { type Definition, on } from '../workloads/definition.js';
import { backendOf, contenders, PEERS } from './contenders.js';
import type { Command, Job, PlannedCell, Suite, SuiteRequest } from './job.js';

const CHILD = fileURLToPath(new URL('../measure/child.js', import.meta.url));

export type Groups = ReadonlyMap<string, readonly Definition[]>;

export async function nodeSuite(
  groups: Groups,
  { threads: sweep, profile }: SuiteRequest,
  surroundings: Pick<Command, 'env' | 'cwd'> = {},
): Promise<Suite> {
  const thorough = profile.name !== 'quick';
  const scope = { sweep, most: sweep.at(-1)!, thorough, peers: thorough ? PEERS : ['piscina'] };
  const withoutAddon = await import('@skua/native').then(() => undefined, messageOf);
  const jobs = new Map<string, Job & { cells: PlannedCell[]; repeats: number }>();
  for (const [group, definitions] of groups) {
    for (const { id, alone, repeats = 1, mostProcesses, lineup, sequential, busyThreads } of definitions) {
      const entries = [...(sequential ? on(1, 'sequential') : []), ...lineup(scope)];
      for (const [contender, threads] of entries) {
        const cap = mostProcesses?.(contender);
        const key = JSON.stringify([group, contender, threads, alone && id, cap]);
        const command = (cells: readonly PlannedCell[]) => ({
          file: process.execPath,
          args: [CHILD, group, contender, String(threads), ...cells.map(({ workload }) => workload)],
          ...surroundings,
        });
        const launch =
          withoutAddon && backendOf(contender) === 'native' ? { missing: withoutAddon } : command;
        const job = jobs.get(key) ?? {
          contender,
          cells: [],
          launch,
          mostProcesses: cap,
          repeats: profile.name === 'full' ? repeats : 1,
        };
        jobs.set(key, job);
        if (job.cells.some(({ workload }) => workload === id)) continue;
        job.cells.push({ workload: id, threads, busyThreads: busyThreads?.(threads) });
      }
    }
  }
  return {
    workloads: [...groups].flatMap(([group, definitions]) =>
      definitions.map(({ id, title, description, ops, unit, params = {}, answer }) => {
        return { id, group, title, description, ops, unit, params, answer };
      }),
    ),
    contenders,
    jobs: [...jobs.values()].flatMap(({ repeats, ...job }) => new Array<Job>(repeats).fill(job)),
    versions: Object.fromEntries(
      ['@skua/core', 'tinybench', ...PEERS].map((name) => [name, installedVersion(name)]),
    ),
  };
}

/** Reads the manifest by path, since few packages export it. */
function installedVersion(name: string): string {
  const folders = createRequire(import.meta.url).resolve.paths(name)!;
  const manifest = folders.map((folder) => `${folder}/${name}/package.json`).find(existsSync)!;
  return JSON.parse(readFileSync(manifest, 'utf8')).version;
}
