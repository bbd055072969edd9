import { type Blocks, badge, type Inline, table } from './document.js';
import type { Estimate } from './estimate.js';
import { type Unit, withInterval } from './format.js';
import { measuredOnly } from './measurements.js';
import { describeRange, judge, judgeAll, type Range, type Verdict } from './verdict.js';

/** One comparison. Without a claimed range it is context, and has no say in the verdict. */
export interface Experiment {
  readonly label: string;
  readonly estimate: Estimate | undefined;
  readonly claimed?: Range;
  readonly unit?: Unit;
}

export interface Claim {
  readonly statement: string;
  readonly experiments: readonly Experiment[];
  /** The fewest cores that can show the effect at its claimed strength. */
  readonly cores?: number;
  /** A second figure that the verdict table should not go without. */
  readonly aside?: string;
}

/** A claim's verdict, and the experiment that settles it. */
export function decide({ experiments }: Claim) {
  const parts = experiments.flatMap((experiment) =>
    experiment.claimed ? [{ ...experiment, verdict: judge(experiment.estimate, experiment.claimed) }] : [],
  );
  const verdict = judgeAll(parts.map((part) => part.verdict));
  const measured = measuredOnly(parts);
  return {
    verdict,
    decisive: measured.find((part) => part.verdict === verdict) ?? measured[0],
    parts: parts.length,
    holding: parts.filter((part) => part.verdict === 'holds').length,
  };
}

export function verdictBadge(verdict: Verdict): Inline {
  return badge(verdict, verdict === 'holds' ? 'good' : verdict === 'fails' ? 'bad' : 'open');
}

export function experimentTable(experiments: readonly Experiment[]): Blocks {
  return table(
    ['Experiment', 'Measured', 'Claimed', 'Verdict'],
    experiments
      .filter(({ estimate, claimed }) => estimate || claimed)
      .map(({ label, estimate, claimed, unit }) => [
        label,
        estimate && withInterval(estimate, unit),
        claimed && describeRange(claimed, unit),
        claimed && verdictBadge(judge(estimate, claimed)),
      ]),
  );
}
