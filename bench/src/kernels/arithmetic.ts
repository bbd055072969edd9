/** Small computations of known cost. Kernels import no scheduler, so every contender runs the same ones. */

/** A 32-bit integer hash (Wellons's lowbias32), the source of every seeded input. */
export function mix(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

/** Runs xorshift32 from `index + 1`. Each round needs the last, so time is proportional to `rounds`. */
export function churn(index: number, rounds: number): number {
  let x = (index + 1) | 0;
  for (let round = 0; round < rounds; round++) {
    x ^= x << 13;
    x ^= x >>> 17;
    x ^= x << 5;
  }
  return x;
}

/** The rounds of `churn` that take about this long: a round is six cycles, taken as 2 ns. */
export function roundsFor(nanoseconds: number): number {
  return Math.ceil(nanoseconds / 2);
}

export function churnRange(lo: number, hi: number, rounds: number): number {
  let sum = 0;
  for (let index = lo; index < hi; index++) sum = (sum + churn(index, rounds)) | 0;
  return sum;
}

export function total(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index]!;
  return sum;
}

/** A hash of integers that also depends on their order. */
export function checksum(values: ArrayLike<number>): number {
  let hash = 0;
  for (let index = 0; index < values.length; index++) hash = (Math.imul(hash, 31) + values[index]!) | 0;
  return hash >>> 0;
}
