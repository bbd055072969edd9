/** The cells in other languages, and those of the agents workload in TypeScript. */
import type { Job, Suite, SuiteRequest } from '../plan/job.js';
import type { Workload } from '../results/schema.js';
import { messageOf } from '../usage-error.js';
import { type Entry, lineup } from './lineup.js';
import type { Port } from './tool.js';
import { type ToolchainName, toolchains } from './toolchains.js';
import { portWorkloads } from './workloads.js';

type Outcome = Port | { readonly missing: string };

/** The group of a workload that the Node suite defines. */
function sharedGroup(id: string): string {
  if (id === 'fib') return 'fib';
  return id.startsWith('queue-') ? 'queues' : 'trees';
}

async function setUp(name: ToolchainName, request: SuiteRequest): Promise<Outcome> {
  const { remedy } = toolchains[name];
  try {
    return await toolchains[name].setUp(request);
  } catch (error) {
    if (remedy === undefined) return { missing: messageOf(error) };
    const missing = `${messageOf(error)}. ${remedy}`;
    request.log(`Leaving out some ports. ${missing}`);
    return { missing };
  }
}

function launcher(port: Port, contender: string, own: ReadonlyMap<string, Workload>): Job['launch'] {
  return (cells) => {
    const command = port.command(contender);
    const names = cells.map(({ workload, threads }) =>
      [workload, threads, ...Object.values(own.get(workload)?.params ?? {})].join(':'),
    );
    return { ...command, args: [...command.args, contender, ...names] };
  };
}

/** Builds the ports that the request wants, side by side. One that cannot be built keeps its rows, with the reason. */
export async function portsSuite(request: SuiteRequest): Promise<Suite> {
  const workloads = portWorkloads(request.threads.at(-1)!);
  const own = new Map(workloads.map((workload) => [workload.id, workload]));
  const entries = lineup(request.threads);
  const isWanted = ({ id, cells }: Entry) =>
    cells.some(({ workload }) =>
      request.wants(own.get(workload) ?? { id: workload, group: sharedGroup(workload) }, id),
    );

  const wanted = entries.filter(isWanted);
  const needed = [...new Set(wanted.map(({ toolchain }) => toolchain))];
  if (needed.some((name) => toolchains[name].remedy)) {
    request.log('Preparing the ports in other languages. The first time takes a minute or two.');
  }
  const outcomes = new Map(
    await Promise.all(needed.map(async (name) => [name, await setUp(name, request)] as const)),
  );

  return {
    workloads,
    contenders: entries.flatMap(({ id, about }) => (about ? [{ id, ...about }] : [])),
    jobs: wanted.map(({ id, toolchain, cells }) => {
      const outcome = outcomes.get(toolchain)!;
      return { contender: id, cells, launch: 'missing' in outcome ? outcome : launcher(outcome, id, own) };
    }),
    versions: Object.assign(
      {},
      ...[...outcomes.values()].map((outcome) => 'versions' in outcome && outcome.versions),
    ),
  };
}
