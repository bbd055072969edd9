/** Compiles a user's task module and plans its cells. */
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, build, formatMessages, type Plugin } from 'esbuild';
import type { Limits } from '../runner/process.js';
import { runSuite } from '../runner/run.js';
import { UsageError } from '../usage-error.js';
import { CUSTOM_VARIABLE, customDefinition } from '../workloads/custom.js';
import type { Suite, SuiteRequest } from './job.js';
import { nodeSuite } from './node-suite.js';
import { PROFILES } from './profiles.js';

export interface CustomRequest {
  readonly path: string;
  readonly task: string | undefined;
  readonly args: readonly unknown[];
  /** Where the compiled module goes. */
  readonly folder: string;
}

/** Skua comes from this checkout, wherever the file is. Other packages stay where the file finds them. */
const locatePackages: Plugin = {
  name: 'locate-packages',
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^(skua($|\/)|@skua\/)/ }, ({ path }) => ({
      path: import.meta.resolve(path.replace(/^skua$/, 'skua/sab').replace(/^skua\//, '@skua/')),
      external: true,
    }));
    onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (kind !== 'import-statement' || pluginData) return undefined;
      const found = await resolve(path, { kind, resolveDir, pluginData: 'located' });
      return found.path.includes('node_modules')
        ? { path: pathToFileURL(found.path).href, external: true }
        : undefined;
    });
  },
};

/** Returns the names of the module's exports. */
async function compile(path: string, outfile: string): Promise<string[]> {
  const url = JSON.stringify(pathToFileURL(path).href);
  const { metafile } = await build({
    entryPoints: [path],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: `node${process.versions.node}`,
    define: { 'import.meta.url': url },
    banner: { js: `const require = (await import('node:module')).createRequire(${url});` },
    plugins: [locatePackages],
    metafile: true,
    logLevel: 'silent',
  }).catch(async ({ errors }: BuildFailure) => {
    const messages = await formatMessages(errors.slice(0, 3), { kind: 'error', terminalWidth: 100 });
    throw new UsageError(
      `${path} does not compile as UTF-8 TypeScript or JavaScript:\n${messages.join('').trimEnd()}`,
    );
  });
  return Object.values(metafile.outputs)[0]!.exports;
}

export async function customSuite(
  custom: CustomRequest,
  request: SuiteRequest,
  limits: Limits,
): Promise<Suite> {
  const { path, args } = custom;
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
  const suite = await nodeSuite(groups, request, { [CUSTOM_VARIABLE]: JSON.stringify(workload) });

  // A workload that cannot run alone would fail every cell for the same reason.
  const jobs = suite.jobs.filter(({ contender }) => contender === 'sequential');
  const [alone] = (await runSuite({ ...suite, jobs }, { ...limits, profile: PROFILES.smoke })).cells;
  if (alone?.reason) throw new UsageError(`${path} failed when run without a pool: ${alone.reason}`);
  return suite;
}
