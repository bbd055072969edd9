const { hrtime } = process;

/** Milliseconds, on a clock that all threads share. Cheaper than `performance.now`, also to load. */
export function now(): number {
  const time = hrtime();
  return time[0] * 1e3 + time[1] / 1e6;
}

/** How long a thread may run Skua's work before its event loop gets a turn, in milliseconds. */
export const TIME_SLICE = 1;
