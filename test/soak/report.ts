import { expect } from 'vitest';

/** `SKUA_SOAK_SCALE=0.1` does a tenth of the repetitions, and `10` ten times as many. */
export const scaled = (count: number) => Math.ceil(count * Number(process.env.SKUA_SOAK_SCALE ?? 1));

/** Prints one line of the soak's counts. */
export function report(subject: string, counts: Record<string, number>): void {
  const parts = Object.entries(counts).map(([what, count]) => `${count.toLocaleString('en')} ${what}`);
  console.log(`${subject}: ${parts.join(', ')}`);
}

/** Samples of this process's resident memory, in MiB. */
export class Residency {
  readonly #samples: number[] = [];

  sample(): void {
    this.#samples.push(Math.round(process.memoryUsage.rss() / 2 ** 20));
  }

  /** The peak of the second half may exceed that of the first by `allowance`. Gives both, for the report. */
  expectSteady(allowance: number) {
    const half = this.#samples.length >> 1;
    const [early, late] = [this.#samples.slice(0, half), this.#samples.slice(half)].map((part) =>
      Math.max(...part),
    );
    expect(late - early, `resident MiB: ${this.#samples}`).toBeLessThan(allowance);
    return { 'MiB at most in the first half': early, 'in the second': late };
  }
}
