const STEP = 64 * 2 ** 20;
const state = { bytes: 0, ballast: undefined as ArrayBuffer | undefined };

/**
 * Tells V8 about shared memory that this thread has handled. V8 does not count shared buffers when it decides
 * to collect, so dropped ones pile up. It does count an ordinary buffer, which is free while untouched.
 */
export function addPressure(bytes: number): void {
  state.bytes += bytes;
  if (state.bytes < STEP) return;
  state.bytes = 0;
  state.ballast = new ArrayBuffer(STEP);
  state.ballast = undefined;
}
