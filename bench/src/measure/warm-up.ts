/** Runs code untimed until V8 has finished optimising it. Every Node contender is warmed by this one rule. */
import { setTimeout as sleep } from 'node:timers/promises';

const WINDOW_MS = 10;
/** A window must beat the best so far by this factor to count as still getting faster. */
const IMPROVEMENT = 0.9;
const STEADY_WINDOWS = 3;
/** The first workload of a process also warms the code that all of them share. */
const FIRST_MS = 200;
const LONGEST_MS = 500;
const PAUSE_MS = 2;
const MOST_PAUSES = 50;

let isFirst = true;

/** Repeats `step` for at least `leastMs`, and then until it stops getting faster. */
export async function warmUp(step: () => unknown, leastMs: number): Promise<void> {
  const started = performance.now();
  const floorMs = Math.max(leastMs, isFirst ? FIRST_MS : 0);
  isFirst = false;
  let bestMs = Infinity;
  let steadyMs = 0;
  for (
    let elapsed = 0;
    elapsed < floorMs || (steadyMs < STEADY_WINDOWS * WINDOW_MS && elapsed < LONGEST_MS);
  ) {
    const { windowMs, stepMs } = await runWindow(step);
    const compiled = await letCompilerFinish();
    steadyMs = compiled || stepMs < bestMs * IMPROVEMENT ? 0 : steadyMs + windowMs;
    bestMs = Math.min(bestMs, stepMs);
    elapsed = performance.now() - started;
  }
}

async function runWindow(step: () => unknown): Promise<{ windowMs: number; stepMs: number }> {
  const started = performance.now();
  for (let steps = 1; ; steps++) {
    await step();
    const windowMs = performance.now() - started;
    if (windowMs >= WINDOW_MS) return { windowMs, stepMs: windowMs / steps };
  }
}

/**
 * Pauses until the process stops using CPU, and returns whether that took long. V8 compiles on background
 * threads, which get no core while the workers and the main thread hold all of them.
 */
export async function letCompilerFinish(): Promise<boolean> {
  let pauses = 0;
  for (let busy = true; busy && pauses < MOST_PAUSES; pauses++) {
    const before = process.cpuUsage();
    await sleep(PAUSE_MS);
    const { user, system } = process.cpuUsage(before);
    busy = (user + system) / 1000 > PAUSE_MS / 2;
  }
  return pauses > 2;
}
