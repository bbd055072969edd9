import {
  ARTICLE_ROUNDS,
  alone,
  base,
  type Change,
  endToEnd,
  ladder,
  overheads,
  stepCostContender,
  typescriptLadder,
} from '../../ports/experiment.js';
import { ARTICLE, gain, stepTime } from '../agent-steps.js';
import { NEUTRAL } from '../charts/colours.js';
import { type Row, rowsChart } from '../charts/rows.js';
import { type Claim, decide, verdictBadge } from '../claim.js';
import { type Blocks, bullets, figure, fold, note, paragraph, section, table } from '../document.js';
import { type Estimate, ratio } from '../estimate.js';
import { factor, nanoseconds, plural, withInterval } from '../format.js';
import { type Measurements, measuredOnly } from '../measurements.js';
import { atLeast, between, describeRange, judge, type Range } from '../verdict.js';
import { stepCostSection } from './step-cost.js';

const LAYERS = [
  { layer: 'language', statement: 'A compiled language is worth', claimed: between(50, 100) },
  {
    layer: 'gil',
    statement: 'Real threads in place of the GIL are worth',
    claimed: between(5, 10),
    cores: ARTICLE.cores,
  },
  { layer: 'locks', statement: 'Going lock-free is worth', claimed: between(2, 5), cores: ARTICLE.cores },
  { layer: 'memory', statement: 'Pooled memory is worth', claimed: between(2, 3) },
];

/** The article's own product falls short of its total by nearly this much. */
const MULTIPLIES = between(1 / 2, 2);
const STEP = 'article’s step';
const COSTS = [ARTICLE_ROUNDS, 0];

export function layerClaims(data: Measurements): Claim[] {
  return [
    {
      statement: `A lock-free compiled runtime is ${factor(ARTICLE.gap)} as fast as a Python agent framework`,
      cores: ARTICLE.cores,
      ...trial('Rust against LangGraph', atLeast(ARTICLE.gap), (rounds) => gain(data, endToEnd, rounds)),
    },
    ...LAYERS.map(({ layer, statement, claimed, cores }) => {
      const rung = ladder.find((change) => change.layer === layer)!;
      return {
        statement: `${statement} ${describeRange(claimed)}`,
        cores,
        ...trial(rung.description, claimed, (rounds) => gain(data, rung, rounds)),
      };
    }),
    multiplication(data),
  ];
}

/** The article's step decides. The empty step is quoted too, because the cost of a step can decide the factor. */
function trial(label: string, claimed: Range, measure: (rounds: number) => Estimate | undefined) {
  const empty = measure(0);
  return {
    experiments: [{ label, estimate: measure(ARTICLE_ROUNDS), claimed }],
    aside: empty && `With an empty step: ${withInterval(empty)}`,
  };
}

function multiplication(data: Measurements): Claim {
  return {
    statement: 'Those gains multiply',
    ...trial('Their product ÷ the whole gap', MULTIPLIES, (rounds) => productOverGap(data, rounds)),
  };
}

export function layersSection(data: Measurements): Blocks {
  const chart = waterfall(data, ARTICLE_ROUNDS, 'waterfall', `the ${STEP}`);
  const empty = waterfall(data, 0, 'waterfall-empty-step', 'an empty step');
  const sweep = stepCostSection(data);
  if (!chart && !empty && !sweep) return undefined;
  const { cores } = data.results.environment;
  const [atArticle, atEmpty] = COSTS.map((rounds) => gain(data, endToEnd, rounds));
  const cost = stepTime(data, stepCostContender, ARTICLE_ROUNDS);
  const [largest] = measuredOnly(
    ladder.map((rung) => ({ ...rung, estimate: gain(data, rung, ARTICLE_ROUNDS) })),
  ).sort((a, b) => b.estimate.value - a.estimate.value);

  return section(
    2,
    `Where would ${factor(ARTICLE.gap)} come from?`,
    paragraph(
      `An article reports that a lock-free C++ runtime ran 1,000 agents for 10 steps ${factor(ARTICLE.gap)} as fast as a Python agent framework. `,
      'A step reads a shared setting, computes, writes a result and queues the next step. ',
      'The article names neither the framework nor the work in a step; its totals imply ',
      `${nanoseconds(ARTICLE.compiledStep)} a step against ${nanoseconds(ARTICLE.pythonStep)}. `,
      'Here LangGraph stands in for the framework and Rust for C++, and a ladder leads from one to the other, changing one thing at each rung.',
    ),
    atArticle &&
      paragraph(
        `“The ${STEP}” below is arithmetic sized to match`,
        cost && ` (${nanoseconds(cost.value)} in sequential Rust here)`,
        `, and it decides the verdicts. With it the whole gap is ${withInterval(atArticle)}`,
        atEmpty && `; with an empty step it is ${withInterval(atEmpty)}`,
        '. ',
        largest && `The largest rung is “${largest.description}”, at ${withInterval(largest.estimate)}.`,
      ),
    figure(chart),
    fold(
      'Each rung against its claim',
      table(
        ['Rung', 'Claimed', `Gain, ${STEP}`, 'Gain, empty step'],
        ladder
          .filter((rung) => COSTS.some((rounds) => gain(data, rung, rounds)))
          .map((rung) => {
            const claimed = LAYERS.find(({ layer }) => layer === rung.layer)?.claimed;
            const gains = COSTS.map((rounds) => gain(data, rung, rounds)).map(
              (estimate) =>
                estimate && [
                  withInterval(estimate),
                  claimed && [' ', verdictBadge(judge(estimate, claimed))],
                ],
            );
            return [rung.description, claimed && describeRange(claimed), ...gains];
          }),
      ),
    ),
    bullets(
      overheads.map(({ from, to, description }) => {
        const without = stepTime(data, to, 0);
        const cost = without && stepTime(data, from, 0)?.minus(without);
        return cost && `${description} adds ${withInterval(cost, nanoseconds)} to each step.`;
      }),
    ),
    cores < ARTICLE.cores &&
      note(
        'Python’s global interpreter lock (GIL) lets one thread run at a time. On work that only computes, ',
        `removing it can gain at most the number of cores: ${cores} here, ${ARTICLE.cores} in the article. `,
        'Free-threaded Python also locks each deque and dict internally, so its rungs can remove only the program’s own locks.',
      ),
    fold('The ladder with an empty step, where only overhead is left', figure(empty)),
    fold('Time per step for every contender', stepTable(data)),
    multiplySection(data),
    sweep,
  );
}

function waterfall(data: Measurements, rounds: number, name: string, step: string) {
  // Without the first rung's toolchain, the ladder starts at the slowest contender that ran.
  const start = ladder.find(({ from }) => stepTime(data, from, rounds))?.from;
  if (!start) return undefined;
  const climbed = (to: string) => gain(data, { from: start, to }, rounds);
  const rungs = (group: string, changes: readonly Change[]): Row[] =>
    changes.flatMap((change) => {
      const [own, before, after] = [gain(data, change, rounds), climbed(change.from), climbed(change.to)];
      if (!own || !before || !after) return [];
      const row = { group, label: change.description, from: before.value, text: factor(own.value) };
      return [{ ...data.key(change.to), ...row, estimate: after, hollow: own.value < 1 }];
    });
  const branch = typescriptLadder.filter(
    (rung) => !ladder.some(({ from, to }) => from === rung.from && to === rung.to),
  );
  const main = rungs(`From ${data.label(start)} to Rust`, ladder);
  const total = climbed(endToEnd.to);
  return rowsChart(
    {
      name,
      title: `What each layer gains, with ${step}`,
      subtitle: `Speed as a multiple of ${data.label(start)}, log scale. Each bar is one change, with its own gain on the right; a pale bar is a loss.`,
      unit: factor,
      log: true,
      baseline: 1,
    },
    [
      ...main,
      ...(total ? [{ group: main[0]?.group, label: 'All together', colour: NEUTRAL, estimate: total }] : []),
      ...rungs('Or, once the GIL is off, through TypeScript', branch),
    ],
  );
}

function stepTable(data: Measurements): Blocks {
  const rows = data.results.contenders
    .map(({ id, label }) => ({ label, times: COSTS.map((rounds) => stepTime(data, id, rounds)) }))
    .filter(({ times }) => times.some(Boolean))
    .map(({ label, times }) => [label, ...times.map((time) => time && withInterval(time, nanoseconds))]);
  return table(['Contender', `The ${STEP}`, 'An empty step'], rows);
}

function product(data: Measurements, rounds: number): Estimate | undefined {
  const factors = alone.flatMap((change) => gain(data, change, rounds) ?? []);
  return factors.length === alone.length ? factors.reduce((total, next) => total.times(next)) : undefined;
}

function productOverGap(data: Measurements, rounds: number): Estimate | undefined {
  return ratio(product(data, rounds), gain(data, endToEnd, rounds));
}

function multiplySection(data: Measurements): Blocks {
  const { decisive } = decide(multiplication(data));
  if (!decisive) return undefined;
  const row = (label: string, measure: (rounds: number) => Estimate | undefined, judged = false) => [
    label,
    ...COSTS.map(measure).map(
      (estimate) =>
        estimate && [withInterval(estimate), judged && [' ', verdictBadge(judge(estimate, MULTIPLIES))]],
    ),
  ];
  return section(
    3,
    'Do the layers multiply?',
    paragraph(
      'The rungs of a ladder multiply to its total by construction, so they prove nothing. ',
      `Here each of ${plural(alone.length, 'layer')} is changed alone, from one base (${data.label(base)}), `,
      `and the claim holds if their product is ${describeRange(MULTIPLIES)} the measured gap. `,
      'A product above the gap means that the layers remove some of the same cost; ',
      'one below it, that a layer pays only once another is out of the way.',
    ),
    table(
      ['Layer alone', `Gain, ${STEP}`, 'Gain, empty step'],
      [
        ...alone.map((change) => row(change.description, (rounds) => gain(data, change, rounds))),
        row('Their product', (rounds) => product(data, rounds)),
        row('The whole gap, measured', (rounds) => gain(data, endToEnd, rounds)),
        row('Product ÷ gap', (rounds) => productOverGap(data, rounds), true),
      ],
    ),
  );
}
