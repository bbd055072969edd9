import { type Claim, decide, verdictBadge } from '../claim.js';
import { type Blocks, paragraph, remark, section, table } from '../document.js';
import { list, plural, withInterval } from '../format.js';
import type { Measurements } from '../measurements.js';
import { describeRange } from '../verdict.js';

export function verdictSection(data: Measurements, claims: readonly Claim[]): Blocks {
  const { cores } = data.results.environment;
  const decided = claims.map((claim) => ({ ...claim, ...decide(claim) }));
  const rows = decided.flatMap(
    ({ statement, verdict, decisive, parts, holding, aside, cores: needed = 1 }) => {
      if (!decisive?.claimed) return [];
      const { label, estimate, claimed, unit } = decisive;
      const remarks = [
        holding > 0 && holding < parts && `${holding} of ${parts} parts ${holding === 1 ? 'holds' : 'hold'}`,
        cores < needed && 'machine too small',
      ].filter((text) => text !== false);
      return [
        [
          statement,
          [verdictBadge(verdict), remarks.length > 0 && [' ', remark(remarks.join('; '))]],
          [withInterval(estimate, unit), ' ', remark(label, aside && `. ${aside}`)],
          describeRange(claimed, unit),
        ],
      ];
    },
  );
  if (rows.length === 0) return undefined;
  const unmeasured = claims.length - rows.length;
  const tally = (['holds', 'fails', 'undecided'] as const).flatMap((kind) => {
    const found = decided.filter(({ verdict }) => verdict === kind).length;
    const verbs = {
      holds: ['holds', 'hold'],
      fails: ['fails', 'fail'],
      undecided: ['is undecided', 'are undecided'],
    };
    return found > 0 ? [plural(found, verbs[kind][0]!, verbs[kind][1])] : [];
  });
  return section(
    2,
    'Verdicts',
    paragraph(
      `Popular articles on work stealing and lock-free code make the claims below. Here ${list(tally)}. `,
      'A claim holds if its 95% interval lies within the claimed range, fails if it lies wholly outside, ',
      'and is otherwise undecided. A claim in several parts needs them all; the table shows the one that decides.',
      claims.some(({ aside }) => aside) &&
        ' Claims about agents are judged with the work per step that their article implies.',
      unmeasured > 0 && ` This run did not measure ${plural(unmeasured, 'other claim')}.`,
    ),
    table(['Claim', 'Verdict', 'Measured', 'Claimed'], rows),
    decided.some((claim) => claim.decisive && cores < (claim.cores ?? 1)) &&
      paragraph(
        `“Machine too small” means that a full test needs more than the ${plural(cores, 'core')} here. `,
        'Its verdict is about this machine, and a larger one may give another.',
      ),
  );
}
