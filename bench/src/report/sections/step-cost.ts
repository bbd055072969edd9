import { endToEnd, stepCostContender, sweepContenders, sweepRounds } from '../../ports/experiment.js';
import { ARTICLE, gain, stepTime } from '../agent-steps.js';
import { linesChart } from '../charts/lines.js';
import { type Blocks, figure, paragraph, section, table } from '../document.js';
import { factor, nanoseconds, withInterval } from '../format.js';
import { type Measurements, measuredOnly } from '../measurements.js';

export function stepCostSection(data: Measurements): Blocks {
  const costs = sweepRounds.flatMap((rounds) => {
    const cost = stepTime(data, stepCostContender, rounds);
    return cost ? [{ rounds, x: cost.value }] : [];
  });
  const chart = linesChart(
    {
      name: 'step-cost',
      title: 'Time per step as the step grows',
      subtitle: 'Wall time per step, log scales; less is better',
      x: { label: 'cost of a step in sequential Rust', unit: nanoseconds, log: true },
      y: { unit: nanoseconds, log: true },
      marker: { x: ARTICLE.compiledStep, label: 'the article’s step' },
    },
    sweepContenders
      .filter((contender) => contender !== stepCostContender)
      .map((contender) => ({
        ...data.key(contender),
        points: measuredOnly(
          costs.map(({ rounds, x }) => ({ x, estimate: stepTime(data, contender, rounds) })),
        ),
      })),
  );
  if (!chart) return undefined;
  const gaps = [
    { ...endToEnd, name: 'LangGraph ÷ lock-free Rust' },
    { from: endToEnd.from, to: 'sab', name: 'LangGraph ÷ sab' },
    { from: 'sab', to: endToEnd.to, name: 'sab ÷ lock-free Rust' },
  ].filter((gap) => costs.some(({ rounds }) => gain(data, gap, rounds)));
  const totals = measuredOnly(
    costs.map(({ rounds, x }) => ({ rounds, x, estimate: gain(data, endToEnd, rounds) })),
  );
  const reached = totals.findLast(({ estimate }) => estimate.value >= ARTICLE.gap);
  return section(
    3,
    'The gap depends on the step',
    paragraph(
      'A framework’s and a scheduler’s overheads are paid once a step, however much work the step holds. ',
      'So the gap at an empty step compares overheads, and the gap at a long step compares languages and the cores in use. ',
      reached
        ? `The longest step here with a gap of ${factor(ARTICLE.gap)} or more is ${reached.rounds === 0 ? 'the empty one' : nanoseconds(reached.x)}.`
        : totals.length > 0 && `At none of these steps does the gap reach ${factor(ARTICLE.gap)}.`,
    ),
    figure(chart),
    gaps.length > 0 &&
      table(
        ['Cost in Rust', ...gaps.map(({ name }) => name)],
        costs.map(({ rounds, x }) => [
          rounds === 0 ? `Empty step (${nanoseconds(x)})` : `${nanoseconds(x)} step`,
          ...gaps.map((gap) => gain(data, gap, rounds)).map((gap) => gap && withInterval(gap)),
        ]),
      ),
  );
}
