import { SingleBar } from 'cli-progress';
import { total } from '../kernels/arithmetic.js';
import { processesFor, type Suite } from '../plan/job.js';
import type { Results } from '../results/schema.js';
import { type RunOptions, runSuite } from '../runner/run.js';

const SAVE_EVERY_MS = 5000;

/** Runs a suite behind a progress bar. Ctrl-C ends it early, and `save` keeps what a harder kill would lose. */
export async function runWithProgress(
  suite: Suite,
  options: Pick<RunOptions, 'profile' | 'timeoutMs'>,
  save: (soFar: Results) => void,
): Promise<Results> {
  const interruption = new AbortController();
  // npm passes a signal on to a process that the terminal has already sent it to, so one may come twice.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());
  const bar = new SingleBar({
    format: '{bar} {value}/{total} processes, {eta_formatted} left  {latest}',
    barsize: 24,
    etaBuffer: suite.jobs.length,
    fps: 2,
    noTTYOutput: true,
    notTTYSchedule: 20_000,
    gracefulExit: false,
  });
  bar.start(total(suite.jobs.map((job) => processesFor(job, options.profile))), 0, { latest: '' });
  let saved = performance.now();
  try {
    return await runSuite(suite, {
      ...options,
      signal: interruption.signal,
      onProgress({ contender, cells }, soFar) {
        bar.increment({ latest: `${cells[0]!.workload} on ${contender}` });
        if (performance.now() - saved < SAVE_EVERY_MS) return;
        save(soFar());
        saved = performance.now();
      },
    });
  } finally {
    bar.stop();
  }
}
