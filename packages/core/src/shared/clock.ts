import { performance } from 'node:perf_hooks';

// Each thread's `performance.now()` may have its own origin; `hrtime` has one per process but allocates.
performance.now();
const origin = Number(process.hrtime.bigint()) / 1e6 - performance.now();

/** Milliseconds, on a clock that all threads share. */
export function now(): number {
  return performance.now() + origin;
}

/** How long a thread may run Skua's work before its event loop gets a turn, in milliseconds. */
export const TIME_SLICE = 1;
