import { BACKENDS } from '../../plan/contenders.js';
import { combine, comparedAt, packageOf, type Ranking, rank, timesOn } from '../backends.js';
import { rowsChart } from '../charts/rows.js';
import {
  type Blocks,
  bullets,
  code,
  figure,
  type Inline,
  paragraph,
  remark,
  section,
  strong,
  table,
} from '../document.js';
import { factor, list, nanoseconds, plural, withInterval } from '../format.js';
import { byMetric, byTime, type Measurements } from '../measurements.js';

const KINDS = [
  { kind: 'Recursive fork/join', groups: ['fib', 'trees'] },
  { kind: 'Calls from the main thread', groups: ['calls'] },
  { kind: 'Parallel loops and maps', groups: ['data', 'batches'] },
  { kind: 'Async and mixed work', groups: ['mixed'] },
];

/** A run on fewer threads than this says little about a lock on a large machine. */
const CROWDED = 8;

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
      ['nqueens', 'N-Queens, no cutoff'],
      ['fib', 'fib, no cutoff'],
      ['mandelbrot', 'Mandelbrot'],
    ],
  },
] as const;

export function answerSection(data: Measurements): Blocks {
  const measured = KINDS.map(({ kind, groups }) => ({
    kind,
    costs: combine(data.inGroups(...groups).map(({ id }) => timesOn(data, id))),
  })).filter(({ costs }) => costs.size > 0);
  const compared = measured.filter(({ costs }) => costs.size > 1);
  const kinds = compared.length > 0 ? compared : measured;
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
          [code(ranking.choice), ranking.tied.length > 1 && [' ', remark('no clear winner')]],
          ...backends.map((backend) => standing(ranking, backend)),
        ]),
      ),
      paragraph(
        'Each time is a geometric mean over the workloads of that kind, as a multiple of the fastest. ',
        'Brackets, and the thin lines in charts, are 95% intervals. ',
        'The backends share one scheduler and differ only in their queues, which most forks never reach:',
      ),
      bullets(backends.map((backend) => [code(backend), natures(data)[backend]])),
    ],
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
      : `. Overall, ${comparison}. The intervals do not separate ${list(tied)}; of those, ${choice} ${
          choice === 'sab' ? 'takes no lock and needs' : 'needs'
        } no Rust compiler.`,
  ];
}

/** What each backend's queues are, and the measured costs that would explain a win or a loss. */
function natures(data: Measurements): Record<string, Inline> {
  const cost = (workload: string, backend: string, threads: number, sentence: (time: string) => string) => {
    const time = data.at(workload, `bare-${backend}`, threads)?.perOp;
    return time && sentence(nanoseconds(time.value * threads));
  };
  const pair = (backend: string) =>
    cost('queue-push-pop', backend, 1, (time) => ` A push and a pop take ${time}.`);
  return {
    sab: [' has lock-free queues in TypeScript, on shared memory.', pair('sab')],
    native: [
      ' has Rust’s crossbeam queues in an addon.',
      pair('native'),
      cost('queue-crossing', 'native', 1, (time) => ` Each call from JavaScript into Rust costs ${time}.`),
    ],
    mutex: [
      ' has its queues behind one lock.',
      pair('mutex'),
      data.threads > 1 &&
        cost(
          'queue-push-pop',
          'mutex',
          data.threads,
          (time) => ` With ${data.threads} threads competing for the lock, they take ${time}.`,
        ),
      data.threads < CROWDED &&
        ' A lock gets dearer as threads are added, so measure again before you use it on many cores.',
    ],
  };
}

function standing({ fastest, others }: Ranking, backend: string): Inline {
  const slower = others.find((other) => other.backend === backend)?.slower;
  if (slower) return withInterval(slower);
  return backend === fastest ? strong('fastest') : 'not measured';
}

function headline(data: Measurements, backend: string) {
  const rows = HEADLINE.flatMap(({ group, threads, cost, rows }) =>
    rows.flatMap(([workload, label]) => {
      const count = threads ?? comparedAt(data, workload);
      const best = data.leadOverPeers(workload, backend, count, cost);
      const crowded = data.at(workload, backend, count)?.cell.oversubscribed;
      return best
        ? [
            {
              ...data.key(backend),
              group,
              label: crowded ? `${label} (oversubscribed)` : label,
              estimate: best.lead,
            },
          ]
        : [];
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
