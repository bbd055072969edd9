/** Plans the cells of a user's task module. */
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Limits } from '../runner/process.js';
import { runSuite } from '../runner/run.js';
import { UsageError } from '../usage-error.js';
import { CUSTOM_VARIABLE, customDefinition } from '../workloads/custom.js';
import { compile } from './compile.js';
import type { Suite, SuiteRequest } from './job.js';
import { nodeSuite } from './node-suite.js';
import { PROFILES } from './profiles.js';

export interface CustomRequest {
  readonly path: string;
  readonly task: string | undefined;
  readonly args: readonly unknown[];
  /** Where the compiled module goes. */
  readonly folder: string;
  /** Where it runs. */
  readonly cwd: string;
}

export async function customSuite(
  custom: CustomRequest,
  request: SuiteRequest,
  limits: Limits,
): Promise<Suite> {
  const { path, args, cwd } = custom;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`There is no file ${path}. To choose built-in workloads, use --workloads.`);
  }
  const compiled = join(custom.folder, 'workload.mjs');
  const exports = await compile(path, compiled);
  const task = custom.task ?? 'main';
  if (!exports.includes(task)) {
    const has = exports.length > 0 ? `It exports ${exports.join(', ')}` : 'It has no ES module exports';
    throw new UsageError(
      `${path} does not export "${task}". ${has}. Export a function "main", or name a task and its arguments: --task fib --args "[30]"`,
    );
  }
  const baseline = exports.includes('sequential') ? 'sequential' : task;
  const workload = { name: basename(path), module: pathToFileURL(compiled).href, task, args, baseline };
  const groups = new Map([['custom', [customDefinition(workload)]]]);
  const env = { [CUSTOM_VARIABLE]: JSON.stringify(workload) };
  const suite = await nodeSuite(groups, request, { env, cwd });

  // A workload that cannot run alone would fail every cell for the same reason.
  const jobs = suite.jobs.filter(({ contender }) => contender === 'sequential');
  const [alone] = (await runSuite({ ...suite, jobs }, { ...limits, profile: PROFILES.smoke })).cells;
  if (alone?.reason) throw new UsageError(`${path} failed when run without a pool: ${alone.reason}`);
  return suite;
}
