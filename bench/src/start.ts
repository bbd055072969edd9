/** `npm start`: measures the chosen cells, then writes the results, a summary and the report. */
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { list, OUT, positiveInteger, program, runProgram, userPath } from './cli/program.js';
import { runWithProgress } from './cli/progress.js';
import { publishReport } from './cli/publish.js';
import { summarize } from './cli/summary.js';
import { catalogue, chosenSuite } from './plan/catalogue.js';
import { customSuite } from './plan/custom-suite.js';
import type { Profile, Suite } from './plan/job.js';
import { PROFILES, threadSweep } from './plan/profiles.js';
import { checkSelection, listWorkloads, type Selection, select } from './plan/selection.js';
import { readResults, writeResults } from './results/file.js';
import type { Results } from './results/schema.js';
import { checkSameMachine, updateResults } from './results/update.js';
import { describeEnvironment } from './runner/run.js';
import { UsageError } from './usage-error.js';

const EXIT_INTERRUPTED = 130;

interface Flags extends Selection {
  profile?: keyof typeof PROFILES;
  threads?: number[];
  processes?: number;
  timeout: number;
  task?: string;
  args?: unknown[];
  out?: string;
  update?: string;
  python?: string;
  pythonFree?: string;
  list?: boolean;
  docs?: boolean;
  report: boolean;
}

function threadCounts(text: string): number[] {
  return [...new Set(list(text).map(positiveInteger))].sort((one, other) => one - other);
}

function jsonArray(text: string): unknown[] {
  try {
    const value: unknown = JSON.parse(text);
    if (Array.isArray(value)) return value;
  } catch {}
  throw new InvalidArgumentError('Give a JSON array, such as "[30]".');
}

function requestFor({ threads, python, pythonFree }: Flags, profile: Profile) {
  return {
    profile,
    threads: threads ?? threadSweep(availableParallelism()),
    python,
    pythonFree,
    log: console.error,
  };
}

async function plan(path: string | undefined, flags: Flags, profile: Profile): Promise<Suite> {
  const { task, args, out = OUT } = flags;
  if (path === undefined) {
    if (task ?? args)
      throw new UsageError('--task and --args need a file: npm start -- ./tasks.ts --task fib');
    return chosenSuite(requestFor(flags, profile), flags);
  }
  const suite = await customSuite(
    { path, task, args: args ?? [], folder: out, cwd: userPath('.') },
    { ...requestFor(flags, profile), wants: () => true },
    { timeoutMs: flags.timeout * 1000, signal: new AbortController().signal },
  );
  checkSelection(suite, flags);
  return select(suite, flags);
}

async function start(path: string | undefined, flags: Flags): Promise<void> {
  if (flags.list) {
    const { workloads, contenders } = await catalogue(requestFor(flags, PROFILES.full));
    console.log(
      `Workloads:\n${listWorkloads(workloads)}\nContenders:\n  ${contenders.map(({ id }) => id).join(', ')}`,
    );
    return;
  }
  const earlier = flags.update === undefined ? undefined : readResults(flags.update);
  if (earlier) checkSameMachine(earlier, describeEnvironment({}));
  // A user's workload has few cells, and its advice needs tight intervals.
  const preset = PROFILES[flags.profile ?? earlier?.profile ?? (path === undefined ? 'quick' : 'full')];
  const profile = flags.processes ? { name: preset.name, processes: flags.processes } : preset;
  const suite = await plan(path, flags, profile);

  const out = flags.out ?? OUT;
  const file = flags.update ?? join(out, 'results.json');
  const save = (fresh: Results): Results => {
    const results = earlier ? updateResults(earlier, fresh, profile.processes) : fresh;
    writeResults(file, results);
    return results;
  };
  const fresh = await runWithProgress(suite, { profile, timeoutMs: flags.timeout * 1000 }, save);
  const results = save(fresh);

  console.log(summarize(fresh));
  if (!fresh.complete) console.log('Interrupted. The finished cells are kept.');
  if (path !== undefined)
    console.log((await import('./report/index.js')).advise(results, suite.workloads[0]!.id));
  console.log(`Results: ${file}`);
  if (flags.report) await publishReport(results, out, flags.docs);
  if (!fresh.complete) process.exitCode = EXIT_INTERRUPTED;
  else if (fresh.cells.some(({ status }) => status === 'failed')) process.exitCode = 1;
}

await runProgram(
  program('npm start --')
    .description("Measures Skua's backends against each other, Node's worker pools and other languages.")
    .argument('[file]', 'a task module of your own, to measure instead of the built-in workloads', userPath)
    .addOption(
      new Option(
        '-p, --profile <name>',
        '1, 3 or 10 processes a cell (default: quick; full for a file)',
      ).choices(Object.keys(PROFILES)),
    )
    .option('-w, --workloads <list>', 'only these workloads, groups or prefixes: uts-t3,calls,size-*', list)
    .option('-b, --backends <list>', 'only these of sab, native and mutex', list)
    .option('-c, --contenders <list>', 'only these contenders, beside sequential code: sab,piscina', list)
    .option('-t, --threads <list>', 'the thread counts to sweep (default: 1, 2, 4, … cores)', threadCounts)
    .option('-n, --processes <count>', "processes for each cell, instead of the profile's", positiveInteger)
    .option('--timeout <seconds>', 'how long a cell may take before it fails', positiveInteger, 60)
    .option('--task <name>', "the file's task to time (default: main)")
    .option('--args <json>', "that task's arguments, as a JSON array", jsonArray)
    .option('--update <results>', 'put the measured cells into this results file', userPath)
    .option('--out <folder>', 'where the results and the report go (default: bench/out)', userPath)
    .option('--python <path>', 'the Python interpreter with a GIL')
    .option('--python-free <path>', 'the free-threaded Python interpreter')
    .option('--no-report', 'write the results only')
    .option('--list', 'list the workloads and contenders')
    .action(start),
);
