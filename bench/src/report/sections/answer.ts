import { combine, comparedAt, packageOf, type Ranking, rank, timesOn } from '../backends.js';
import { rowsChart } from '../charts/rows.js';
import {
  type Blocks,
  code,
  figure,
  type Inline,
  note,
  paragraph,
  section,
  strong,
  table,
} from '../document.js';
import { factor, list, plural, withInterval } from '../format.js';
import { BACKENDS, byMetric, byTime, type Measurements } from '../measurements.js';

const KINDS = [
  { kind: 'Recursive fork/join', groups: ['fib', 'trees'] },
  { kind: 'Calls from the main thread', groups: ['calls'] },
  { kind: 'Parallel loops and maps', groups: ['data', 'batches'] },
  { kind: 'Async and mixed work', groups: ['mixed'] },
];

/** Fewer threads than this seldom meet at a lock. */
const CROWDED = 8;

const NATURE: Record<string, string> = {
  sab: 'lock-free queues in TypeScript',
  native: 'Rust’s crossbeam queues in an addon',
  mutex: 'queues behind one lock',
};

/** The headline's rows, fixed whatever they show: the peers' best cases are here beside Skua's. */
const HEADLINE = [
  {
    group: 'Calls in bursts, one worker',
    threads: 1,
    cost: byTime,
    rows: [
      ['burst-number', 'a number'],
      ['burst-object', 'a small object'],
      ['burst-string', 'a 1 KiB string'],
      ['burst-bytes', '64 KiB of bytes'],
      ['burst-shared', 'a shared array'],
    ],
  },
  {
    group: 'One call at a time',
    threads: 1,
    cost: byMetric('p50Us'),
    rows: [['roundtrip-number', 'median round trip']],
  },
  {
    group: 'Computation, split by hand for the peers',
    threads: undefined,
    cost: byTime,
    rows: [
      ['uts-t3', 'unbalanced tree'],
      ['nqueens', 'N-Queens'],
      ['fib', 'fib, no cutoff'],
      ['mandelbrot', 'Mandelbrot'],
    ],
  },
] as const;

export function answerSection(data: Measurements): Blocks {
  const kinds = KINDS.map(({ kind, groups }) => ({
    kind,
    costs: combine(data.inGroups(...groups).map(({ id }) => timesOn(data, id))),
  })).filter(({ costs }) => costs.size > 0);
  const overall = rank(combine(kinds.map(({ costs }) => costs)));
  if (!overall) return undefined;
  const backends = BACKENDS.filter((backend) => kinds.some(({ costs }) => costs.has(backend)));
  const rankings = kinds.map(({ kind, costs }) => ({ kind, ranking: rank(costs)! }));
  const exceptions = rankings
    .filter(({ ranking }) => !ranking.tied.includes(overall.choice))
    .map(({ kind, ranking }) => [
      ` For ${kind.toLowerCase()}, `,
      code(packageOf(ranking.fastest)),
      ' is faster.',
    ]);

  return section(
    2,
    'Which backend to import',
    paragraph(recommend(overall), exceptions),
    backends.length > 1 && [
      table(
        ['For', 'Import', ...backends.map((backend) => `Time on ${backend}`)],
        rankings.map(({ kind, ranking }) => [
          kind,
          [code(ranking.choice), ranking.tied.length > 1 && ' (a tie)'],
          ...backends.map((backend) => standing(ranking, backend)),
        ]),
      ),
      paragraph(
        'The backends share one scheduler and differ only in their queues: ',
        `${backends.map((backend) => `${backend} has ${NATURE[backend]}`).join('; ')}. `,
        'Each time is a geometric mean over the workloads of that kind, as a multiple of the fastest. ',
        'Brackets, and the thin lines in charts, are 95% intervals.',
      ),
    ],
    backends.length > 1 &&
      backends.includes('mutex') &&
      data.threads < CROWDED &&
      note(
        `A lock costs more as more threads want it, and this run had ${plural(data.threads, 'thread')}. On a much larger machine, run the benchmark there before you choose mutex.`,
      ),
    figure(headline(data, overall.choice)),
  );
}

function recommend({ choice, fastest, others, tied }: Ranking): Inline {
  const name = code(packageOf(choice));
  if (others.length === 0) return ['Only ', name, ' was measured, so this run does not compare backends.'];
  const times = list(others.map(({ backend, slower }) => `${backend} takes ${withInterval(slower)}`));
  const comparison = `${times} the time of ${fastest}`;
  return [
    strong('Import ', name),
    tied.length === 1
      ? `. It is the fastest overall: ${comparison}.`
      : `. Overall, ${comparison}. That is too close to separate ${list(tied)}, and ${choice} ${
          choice === 'sab' ? 'takes no lock and needs' : 'needs'
        } no Rust compiler.`,
  ];
}

function standing({ fastest, others }: Ranking, backend: string): Inline {
  const slower = others.find((other) => other.backend === backend)?.slower;
  if (slower) return withInterval(slower);
  return backend === fastest ? strong('fastest') : 'not measured';
}

function headline(data: Measurements, backend: string) {
  const rows = HEADLINE.flatMap(({ group, threads, cost, rows }) =>
    rows.flatMap(([workload, label]) => {
      const best = data.leadOverPeers(workload, backend, threads ?? comparedAt(data, workload), cost);
      return best ? [{ ...data.key(backend), group, label, estimate: best.lead }] : [];
    }),
  );
  const peers = data.results.contenders
    .filter(
      ({ id, kind }) =>
        kind === 'peer' && data.results.cells.some((cell) => cell.contender === id && cell.status === 'ok'),
    )
    .map(({ label }) => label);
  return rowsChart(
    {
      name: 'headline',
      title: `${packageOf(backend)} against the fastest Node pool`,
      subtitle: `Speed as a multiple of the best of ${list(peers)} in each row, on ${plural(data.results.environment.cores, 'core')}. Right of 1× Skua is faster. Log scale, 95% intervals.`,
      unit: factor,
      log: true,
      baseline: 1,
    },
    rows,
  );
}
