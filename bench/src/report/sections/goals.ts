import { type Blocks, badge, bullets, fold, type Inline, paragraph, section, table } from '../document.js';
import type { Estimate } from '../estimate.js';
import { plural, withInterval } from '../format.js';
import { goals } from '../goals.js';
import { type Measurements, measuredOnly } from '../measurements.js';
import { describeRange, judge, type Range } from '../verdict.js';

const TONES = { met: 'good', 'likely met': 'open', 'likely missed': 'open', missed: 'bad' } as const;
type Outcome = keyof typeof TONES;

function outcome(estimate: Estimate, range: Range): Outcome {
  const verdict = judge(estimate, range);
  if (verdict !== 'undecided') return verdict === 'holds' ? 'met' : 'missed';
  return estimate.value >= range.min && estimate.value <= range.max ? 'likely met' : 'likely missed';
}

export function goalsSection(data: Measurements): Blocks {
  const areas = Object.entries(goals(data));
  const all = areas.flatMap(([, members]) => members);
  const measured = measuredOnly(all);
  if (measured.length === 0) return undefined;
  const tally = (some: typeof measured) =>
    Object.keys(TONES)
      .map((kind) => [some.filter(({ estimate, must }) => outcome(estimate, must) === kind).length, kind])
      .filter(([found]) => found !== 0)
      .map((pair) => pair.join(' '))
      .join(', ');
  const goalTable = (some: typeof measured) =>
    table(
      ['Goal', 'Measured', 'Must', 'Aim'],
      some.map(({ label, estimate, must, aim, unit }) => {
        const against = (range: Range): Inline => {
          const result = outcome(estimate, range);
          return [`${describeRange(range, unit)} `, badge(result, TONES[result])];
        };
        return [label, withInterval(estimate, unit), against(must), aim && against(aim)];
      }),
    );
  const missed = measured.filter(({ estimate, must }) => outcome(estimate, must).endsWith('missed'));
  const unmeasured = all.filter(({ estimate }) => !estimate);

  return section(
    2,
    'Skua’s speed goals',
    paragraph(
      'Skua sets itself goals for sab under default options: a level that it must reach, and for some a higher aim. ',
      `Of ${plural(measured.length, 'goal')} measured: ${tally(measured)}. `,
      '“Likely” means that the interval includes the goal, so only the central value decides.',
      missed.length > 0 && ' The misses come first, then every goal by area.',
    ),
    goalTable(missed),
    areas.map(([area, members]) =>
      fold(`${area}: ${tally(measuredOnly(members))}`, goalTable(measuredOnly(members))),
    ),
    fold(`Not measured in this run (${unmeasured.length})`, bullets(unmeasured.map(({ label }) => label))),
  );
}
