/** The words that a crew shares beside its queues. The host zeroes them before each round. */
const WORDS_PER_LINE = 32;

const ARRIVED = 0 * WORDS_PER_LINE;
/** How much of the round's work is known to be done. */
export const FINISHED = 1 * WORDS_PER_LINE;
/** Never written: waiting on it is a sleep. */
const PILLOW = 2 * WORDS_PER_LINE;

export function createSignals(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(3 * WORDS_PER_LINE * Int32Array.BYTES_PER_ELEMENT));
}

/** Returns once every worker has called it, so that none gets a head start. */
export function meet(signals: Int32Array, workers: number): void {
  let arrived = Atomics.add(signals, ARRIVED, 1) + 1;
  if (arrived === workers) Atomics.notify(signals, ARRIVED);
  for (; arrived < workers; arrived = Atomics.load(signals, ARRIVED)) Atomics.wait(signals, ARRIVED, arrived);
}

export function sleep(signals: Int32Array, milliseconds: number): void {
  Atomics.wait(signals, PILLOW, 0, milliseconds);
}
