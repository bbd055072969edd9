import { endToEnd } from '../ports/experiment.js';
import { gain, stepTime } from './agent-steps.js';
import { type Estimate, ratio } from './estimate.js';
import { number, type Unit } from './format.js';
import { byMetric, type Cost, type Measurements } from './measurements.js';
import { featureLeads } from './sections/features.js';
import { atLeast, atMost, type Range } from './verdict.js';

export interface Goal {
  readonly label: string;
  readonly estimate: Estimate | undefined;
  readonly must: Range;
  readonly aim?: Range;
  readonly unit?: Unit;
}

const BURSTS = [
  ['number', 'a number', 30, 50],
  ['object', 'a small object', 8, 12],
  ['string', 'a 1 KiB string', 6, 10],
  ['bytes', '64 KiB of bytes', 1.5, 2],
  ['shared', 'a shared array', 10, 20],
  ['shared-large', 'a large shared array', 10, 20],
] as const;

const TREES = [
  ['uts-t1', 'UTS T1'],
  ['uts-t3', 'UTS T3'],
  ['nqueens', 'N-Queens, no cutoff'],
  ['nqueens-cutoff', 'N-Queens, with a cutoff'],
  ['skewed', 'Skewed tree, no cutoff'],
  ['skewed-cutoff', 'Skewed tree, with a cutoff'],
] as const;

const LOOPS = [
  ['mandelbrot', 'parallelFor'],
  ['integrate', 'parallelReduce'],
  ['collatz', 'parallelMap over light items'],
  ['collatz-blocks', 'parallelMap over heavier items'],
] as const;

const goal = (label: string, estimate: Estimate | undefined, must: Range, aim?: Range): Goal => ({
  label,
  estimate,
  must,
  aim,
});

/** What Skua sets out to reach on `sab` under default options, by area. */
export function goals(data: Measurements): Record<string, Goal[]> {
  const sab = (workload: string, threads?: number) => data.at(workload, 'sab', threads);
  const lead = (workload: string, threads?: number, cost?: Cost) =>
    data.leadOverPeers(workload, 'sab', threads, cost)?.lead;
  const versusPiscina = (workload: string, cost?: Cost) =>
    data.compare(workload, 'sab', 'piscina', undefined, cost);
  const secondThread = (workload: string) => ratio(sab(workload, 1)?.time, sab(workload, 2)?.time);
  const overhead = (workload: string) =>
    ratio(data.forkOverhead(workload, 'sab'), data.forkOverhead('fib', 'rayon'));
  const [bestChunk] = data.results.workloads
    .filter(({ params }) => 'chunk' in params)
    .flatMap(({ id }) => data.at(id, 'piscina')?.time ?? [])
    .sort((a, b) => a.value - b.value);
  const [worstFeature] = featureLeads(data);
  const stream = sab('stream-memory');
  const cpu = byMetric('cpuMsPerSecond');

  return {
    'Fork/join': [
      goal('Fork overhead ÷ Rayon’s, one number', overhead('fib'), atMost(1), atMost(0.5)),
      goal('Fork overhead ÷ Rayon’s, three numbers', overhead('fib-3-args'), atMost(1), atMost(0.5)),
      goal('fib, time ÷ Rayon’s, one thread', data.compare('fib', 'sab', 'rayon', 1), atMost(1.3), atMost(1)),
      goal(
        'fib, time ÷ Rayon’s, two threads',
        data.compare('fib', 'sab', 'rayon', 2),
        atMost(1.3),
        atMost(1),
      ),
      ...TREES.flatMap(([id, name]) => [
        goal(
          `${name}, speed on two threads ÷ sequential`,
          data.speedUp(id, 'sab', 2),
          atLeast(1.7),
          atLeast(1.9),
        ),
        goal(`${name}, speed on two threads ÷ on one`, secondThread(id), atLeast(1.8)),
      ]),
      goal('UTS T3, speed ÷ the best peer’s flat split', lead('uts-t3'), atLeast(1), atLeast(1.1)),
      goal('Skynet, time ÷ Go’s', data.compare('skynet', 'sab', 'go'), atMost(3), atMost(1)),
    ],
    Calls: [
      ...(
        [
          [1, 'one worker', 1],
          [2, 'two workers', 2 / 3],
        ] as const
      ).flatMap(([threads, workers, share]) =>
        BURSTS.map(([id, payload, must, aim]) =>
          goal(
            `Bursts with ${payload}, ${workers}${sab(`burst-${id}`, threads)?.cell.oversubscribed ? ' (oversubscribed)' : ''}, rate ÷ the best peer’s`,
            lead(`burst-${id}`, threads),
            atLeast(must * share),
            atLeast(threads === 1 ? aim : must),
          ),
        ),
      ),
      goal(
        'Median round trip, the best peer’s ÷ Skua’s',
        lead('roundtrip-number', 1, byMetric('p50Us')),
        atLeast(10),
        atLeast(15),
      ),
      goal(
        `Speed ÷ piscina’s on the worst feature${worstFeature ? ` (${worstFeature.title})` : ''}`,
        worstFeature?.estimate,
        atLeast(1),
      ),
    ],
    Footprint: [
      {
        ...goal('CPU of an idle pool', sab('idle')?.metric('cpuMsPerSecond'), atMost(5)),
        unit: (value) => `${number(value)} ms/s`,
      },
      goal(
        'CPU ÷ piscina’s, at a call each millisecond',
        versusPiscina('trickle', cpu),
        atMost(1),
        atMost(0.5),
      ),
      goal('Start-up to first result ÷ piscina’s', versusPiscina('startup'), atMost(1.2), atMost(1)),
      goal(
        'Idle memory per worker ÷ piscina’s',
        versusPiscina('startup', byMetric('rssPerWorkerBytes')),
        atMost(1.2),
        atMost(1),
      ),
      {
        ...goal(
          'Longest stall of the main thread in a flood of results',
          sab('flood')?.metric('maxStallMs'),
          atMost(5),
        ),
        unit: (value) => `${number(value)} ms`,
      },
      ...['calls', 'forks'].map((kind) =>
        goal(
          `Plain ${kind}, time after using every other feature ÷ before`,
          ratio(sab(`plain-${kind}-used`, 1)?.time, sab(`plain-${kind}-fresh`, 1)?.time),
          atMost(1),
        ),
      ),
    ],
    'Loops and batches': [
      ...LOOPS.flatMap(([id, name]) => [
        goal(`${name}, speed on two threads ÷ a plain loop`, data.speedUp(id, 'sab', 2), atLeast(1.85)),
        goal(
          `${name}, time on one thread ÷ a plain loop`,
          ratio(sab(id, 1)?.time, data.sequential(id)?.time),
          atMost(1.05),
        ),
      ]),
      goal(
        'parallelSort, speed on two threads ÷ the built-in sort',
        data.speedUp('sort', 'sab', 2),
        atLeast(2),
      ),
      goal(
        'map over numbers, rate ÷ that of run',
        ratio(sab('run-numbers')?.perOp, sab('map-numbers')?.perOp),
        atLeast(5),
      ),
      goal(
        'map over uneven items, speed ÷ piscina’s best chunk size',
        ratio(bestChunk, sab('map-uneven')?.time),
        atLeast(1),
      ),
      goal(
        'mapStream keeps memory flat: late peak ÷ early peak',
        stream?.figure(({ metrics: { rssLateBytes: late, rssEarlyBytes: early } }) =>
          late && early ? late / early : undefined,
        ),
        atMost(1.1),
      ),
    ],
    Agents: [
      goal('Blackboard reads, rate on two threads ÷ on one', secondThread('board-reads'), atLeast(1.8)),
      goal(
        'Blackboard, rate ÷ a Map reached by messages',
        ratio(data.at('board-mixed-few', 'map-by-messages')?.perOp, sab('board-mixed')?.perOp),
        atLeast(20),
      ),
      goal(
        'Time per step, 100,000 agents ÷ 1,000',
        ratio(sab('agents-crowd')?.perOp, stepTime(data, 'sab', 0)),
        atMost(2),
      ),
      goal(
        'Empty steps, rate ÷ LangGraph’s',
        gain(data, { from: endToEnd.from, to: 'sab' }, 0),
        atLeast(1000),
      ),
    ],
  };
}
