import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from 'simple-statistics';
import { total } from '../kernels/arithmetic.js';

/** Collects the latencies of single calls, leaving out the warm-up's. */
export class Latencies {
  #micros: number[] = [];

  /** Records a call that was due at `since`, on the clock of `performance.now`, and has just finished. */
  record(since: number): void {
    this.#micros.push((performance.now() - since) * 1000);
  }

  readonly start = (): void => {
    this.#micros = [];
  };

  readonly metrics = () => ({ p50Us: quantile(this.#micros, 0.5), p99Us: quantile(this.#micros, 0.99) });
}

/**
 * Sends `count` calls, one each millisecond, whether or not earlier ones have finished, and sums their
 * results. Latency runs from when a call was due, so a stalled sender cannot hide a delay.
 */
export async function sendEachMillisecond(
  count: number,
  latencies: Latencies,
  send: (index: number) => Promise<number>,
): Promise<number> {
  const start = performance.now();
  const calls: Promise<number>[] = [];
  for (let index = 0; index < count; index++) {
    const due = start + index;
    while (performance.now() < due) await sleep(1);
    calls.push(send(index).finally(() => latencies.record(due)));
  }
  return total(await Promise.all(calls));
}
