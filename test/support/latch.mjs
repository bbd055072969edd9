// A latch is a counter in shared memory that only rises. Tests pass latches to tasks to force an interleaving.
import { setTimeout as sleep } from 'node:timers/promises';

/** A wait this long is a hang, which should fail with a reason before the test runner gives up. */
const PATIENCE = 30_000;

export const latch = () => new Int32Array(new SharedArrayBuffer(4));

/** For `const { started, release } = latches()`: a new latch for every name. */
export const latches = () => new Proxy({}, { get: latch });

export const count = (latch) => Atomics.load(latch, 0);

/** Adds one, wakes the waiters, and returns the new count. */
export function raise(latch) {
  const raised = Atomics.add(latch, 0, 1) + 1;
  Atomics.notify(latch, 0);
  return raised;
}

const stuck = (latch, target) => new Error(`A latch stayed at ${count(latch)} and never reached ${target}.`);

/** Blocks this thread, as a long computation would, until the latch reaches `target`. */
export function block(latch, target = 1) {
  for (let seen = count(latch); seen < target; seen = count(latch)) {
    if (Atomics.wait(latch, 0, seen, PATIENCE) === 'timed-out') throw stuck(latch, target);
  }
}

/** Waits, as I/O would, until the latch reaches `target`. Polls, because `waitAsync` keeps no thread alive. */
export async function reached(latch, target = 1) {
  const deadline = performance.now() + PATIENCE;
  while (count(latch) < target) {
    if (performance.now() > deadline) throw stuck(latch, target);
    await sleep(1);
  }
}

/** Blocks until `parties` threads are here at once, which proves that the work has spread over that many. */
export function meet(latch, parties) {
  raise(latch);
  block(latch, parties);
}
