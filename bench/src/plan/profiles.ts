import type { Profile } from './job.js';

export const PROFILES = {
  /** Every cell once: shows that all of them work, and gives no intervals. */
  smoke: { name: 'smoke', processes: 1 },
  quick: { name: 'quick', processes: 3, budgetSeconds: 330 },
  full: { name: 'full', processes: 10 },
} satisfies Record<string, Profile>;

/** The powers of two below `cores`, and `cores`. */
export function threadSweep(cores: number): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(cores)) }, (_, power) => 2 ** power), cores];
}
