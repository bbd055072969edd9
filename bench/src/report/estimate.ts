import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { mean, sampleStandardDeviation, sum } from 'simple-statistics';

/** One independent set of processes that an estimate depends on. */
interface Source {
  readonly degreesOfFreedom: number;
}

type Errors = ReadonlyMap<Source, number>;

/**
 * A measured quantity and its 95% interval, which arithmetic carries along.
 *
 * Each source's standard error is propagated to first order, so a cell that appears on both sides of a
 * ratio counts once. The interval is Welch's, on the logarithm unless the quantity can be zero or less.
 */
export class Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
  readonly #errors: Errors;
  readonly #positive: boolean;

  private constructor(value: number, errors: Errors, positive: boolean) {
    const margin = marginOf(errors);
    this.value = value;
    this.low = positive ? value * Math.exp(-margin / value) : value - margin;
    this.high = positive ? value * Math.exp(margin / value) : value + margin;
    this.#errors = errors;
    this.#positive = positive;
  }

  static exact(value: number): Estimate {
    return new Estimate(value, new Map(), value > 0);
  }

  /** From one value per process: their geometric mean, or their plain mean if any is zero or less. */
  static of(values: readonly number[]): Estimate {
    const positive = values.every((value) => value > 0);
    const scaled = positive ? values.map(Math.log) : [...values];
    const value = positive ? Math.exp(mean(scaled)) : mean(scaled);
    const spread = values.length > 1 ? sampleStandardDeviation(scaled) : Number.POSITIVE_INFINITY;
    const error = (spread / Math.sqrt(values.length)) * (positive ? value : 1);
    return new Estimate(value, new Map([[{ degreesOfFreedom: values.length - 1 }, error]]), positive);
  }

  /** False when the samples give no interval, as with a single process. */
  get bounded(): boolean {
    return Number.isFinite(this.low) && Number.isFinite(this.high);
  }

  times(factor: Estimate | number): Estimate {
    const other = lift(factor);
    const errors = this.#combine(other.value, other, this.value);
    return new Estimate(this.value * other.value, errors, this.#positive && other.#positive);
  }

  over(divisor: Estimate | number): Estimate {
    const other = lift(divisor);
    const value = this.value / other.value;
    const errors = this.#combine(1 / other.value, other, -value / other.value);
    // A divisor that may be zero leaves the quotient unbounded.
    if (!other.#positive && other.low <= 0) errors.set({ degreesOfFreedom: 0 }, Number.POSITIVE_INFINITY);
    return new Estimate(value, errors, this.#positive && other.value > 0);
  }

  plus(addend: Estimate | number): Estimate {
    const other = lift(addend);
    const errors = this.#combine(1, other, 1);
    return new Estimate(this.value + other.value, errors, this.#positive && other.#positive);
  }

  minus(subtrahend: Estimate | number): Estimate {
    return this.plus(lift(subtrahend).times(-1));
  }

  #combine(weight: number, other: Estimate, otherWeight: number): Map<Source, number> {
    const errors = new Map([...this.#errors].map(([source, error]) => [source, error * weight]));
    for (const [source, error] of other.#errors) {
      errors.set(source, (errors.get(source) ?? 0) + error * otherWeight);
    }
    return errors;
  }
}

/** `a / b`, or nothing if either was not measured or the quotient is no number. */
export function ratio(a: Estimate | undefined, b: Estimate | undefined): Estimate | undefined {
  return a && b && b.value !== 0 ? a.over(b) : undefined;
}

/** The geometric mean of positive estimates. */
export function typical(estimates: readonly Estimate[]): Estimate {
  const centre = Math.exp(mean(estimates.map(({ value }) => Math.log(value))));
  return estimates
    .map((estimate) => estimate.times(centre / estimate.value / estimates.length))
    .reduce((total, share) => total.plus(share));
}

function lift(value: Estimate | number): Estimate {
  return typeof value === 'number' ? Estimate.exact(value) : value;
}

/** Half the width of the interval, with Welch and Satterthwaite's degrees of freedom. */
function marginOf(errors: Errors): number {
  const variance = sum([...errors.values()].map((error) => error ** 2));
  if (variance === 0) return 0;
  if (!Number.isFinite(variance)) return Number.POSITIVE_INFINITY;
  const shares = [...errors].map(([source, error]) => (error ** 2 / variance) ** 2 / source.degreesOfFreedom);
  return tQuantile(0.975, 1 / sum(shares)) * Math.sqrt(variance);
}
