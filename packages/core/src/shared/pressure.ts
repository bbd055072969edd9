import { setTimeout } from 'node:timers';

/** Large enough that the allocator maps it afresh, and so never touches it. */
const STEP = 32 * 2 ** 20;
/** Ballast that died young would cause only minor collections, which free no buffer that was in use for long. */
const KEPT_STEPS = 4;
const KEPT_MS = 1000;

const ballast: ArrayBuffer[] = [];
const state = { bytes: 0, timer: undefined as NodeJS.Timeout | undefined };

/**
 * Tells V8 about shared memory that this thread has handled. V8 does not count shared buffers when it decides
 * to collect, so dropped ones pile up. It does count an ordinary buffer, which is free while untouched.
 */
export function addPressure(bytes: number): void {
  state.bytes += bytes;
  if (state.bytes < STEP) return;
  const size = Math.min(state.bytes, KEPT_STEPS * STEP);
  state.bytes = 0;
  if (ballast.push(new ArrayBuffer(size)) > KEPT_STEPS) ballast.shift();
  state.timer ??= setTimeout(() => ballast.splice(0), KEPT_MS).unref();
  state.timer.refresh();
}
