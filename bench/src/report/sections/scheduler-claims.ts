import { type Claim, decide, experimentTable, verdictBadge } from '../claim.js';
import { type Blocks, note, paragraph, section } from '../document.js';
import { ratio } from '../estimate.js';
import { factor, nanoseconds, percent, plural } from '../format.js';
import { byMetric, type Cost, type Measurements } from '../measurements.js';
import { atLeast, atMost } from '../verdict.js';
import { SLEEPERS } from './load-balance.js';

/** The least gain that counts where a claim says only "faster" or "matters". */
const MATERIAL = 1.1;
const claimed = atLeast(MATERIAL);
const noGain = atMost(MATERIAL);
const steals = byMetric('steals');

interface ExplainedClaim extends Claim {
  readonly explanation: string;
}

export function schedulerClaims(data: Measurements): ExplainedClaim[] {
  // One thread has nobody to contend with or steal from, so a one-thread run measures none of that.
  const many = Math.max(data.threads, 2);
  const threads = plural(many, 'thread');
  const against = (workload: string, control: string, count = many, cost?: Cost) =>
    data.compare(workload, control, 'bare-sab', count, cost);
  const slowdown = (workload: string, contender: string) =>
    ratio(data.at(workload, contender, many)?.time, data.at(workload, contender, 1)?.time);
  const operation = (contender: string, count: number) =>
    data.at('queue-push-pop', contender, count)?.perOp.times(count / 2);

  return [
    {
      statement: 'One locked queue loses throughput as threads are added',
      explanation:
        'Only one thread at a time can hold a lock, and handing it over moves its cache line between cores. ' +
        'Each row does the same total work on one thread and on several; above 1×, adding threads made it slower.',
      cores: 16,
      experiments: [
        {
          label: `Locked queue, time on ${threads} ÷ on one`,
          estimate: slowdown('queue-inject', 'bare-mutex'),
          claimed,
        },
        { label: 'The same, for a lock-free shared queue', estimate: slowdown('queue-inject', 'bare-sab') },
        {
          label: 'Locked queue, running the skewed tree',
          estimate: slowdown('policy-skewed', 'locked-fifo'),
        },
        { label: 'The mutex backend on fib, eager', estimate: slowdown('fib-30', 'mutex-eager') },
      ],
    },
    {
      statement: 'Static shards idle on uneven work, and stealing beats both shards and a lock',
      explanation:
        'Sharding gives each thread its own queue and a fixed share of the work, so there is no lock to wait for, ' +
        'but a thread that finishes early cannot help the rest. The work is the skewed tree, whose branches differ widely in size.',
      cores: 8,
      experiments: [
        {
          label: 'Time with shards ÷ with stealing',
          estimate: against('policy-skewed', 'static-shards'),
          claimed,
        },
        {
          label: 'Time with a lock ÷ with stealing',
          estimate: against('policy-skewed', 'locked-fifo'),
          claimed,
        },
        {
          label: 'Thread time idle, with shards',
          estimate: data.at('policy-skewed', 'static-shards', many)?.metric('idleShare'),
          claimed: atLeast(0.1),
          unit: percent,
        },
        {
          label: `Time with shards ÷ with stealing, ${SLEEPERS} sleeping threads`,
          estimate: against('policy-sleep', 'static-shards', SLEEPERS),
        },
        ...[
          ['shards', 'shards'],
          ['locked', 'a lock'],
        ].map(([id, name]) => ({
          label: `Time with ${name} ÷ with stealing, in free-threaded Python`,
          estimate: data.compare('skewed-small', `python-free-${id}`, 'python-free-stealing', many),
        })),
      ],
    },
    {
      statement: 'The owner’s push and pop cost nanoseconds; a contended lock, microseconds',
      explanation:
        'Each worker owns a deque (a double-ended queue), and usually has its end to itself. A contended lock makes threads spin or sleep. ' +
        'The rows give the mean time that one thread spends on one push or pop.',
      cores: 8,
      experiments: [
        {
          label: 'Owner’s push or pop',
          estimate: operation('bare-sab', 1),
          claimed: atMost(100),
          unit: nanoseconds,
        },
        {
          label: `Under a lock shared by ${threads}`,
          estimate: operation('bare-mutex', many),
          claimed: atLeast(1000),
          unit: nanoseconds,
        },
        {
          label: 'Under a lock that nobody else wants',
          estimate: operation('bare-mutex', 1),
          unit: nanoseconds,
        },
        {
          label: 'Contended lock ÷ owner',
          estimate: ratio(operation('bare-mutex', many), operation('bare-sab', 1)),
        },
      ],
    },
    {
      statement: 'Running the newest task and stealing the oldest keeps steals rare',
      explanation:
        'In a recursive computation the oldest task is nearest the root, so it is usually the largest, and one steal keeps a thief busy for long. ' +
        'The control makes the owner take its oldest task too.',
      experiments: [
        {
          label: 'Tasks that are stolen',
          estimate: data
            .at('policy-forks', 'bare-sab', many)
            ?.metric('steals')
            ?.over(data.workload('policy-forks')!.ops),
          claimed: atMost(0.01),
          unit: percent,
        },
        {
          label: 'Steals, oldest first ÷ newest first',
          estimate: against('policy-forks', 'oldest-first', many, steals),
          claimed,
        },
        { label: 'Time, oldest first ÷ newest first', estimate: against('policy-forks', 'oldest-first') },
        {
          label: 'Longest queue, oldest first ÷ newest first',
          estimate: against('policy-forks', 'oldest-first', many, byMetric('peakQueued')),
        },
      ],
    },
    {
      statement: 'Stealing half, from a random victim, balances load with fewer steals',
      explanation:
        'A thief that takes half of a queue need not come back soon, and a random choice keeps thieves from crowding one victim. ' +
        `A choice of victim needs many threads, so these runs use ${SLEEPERS}, with tasks that sleep.`,
      experiments: [
        {
          label: 'Steals, taking one ÷ taking half',
          estimate: against('policy-sleep', 'steal-one', SLEEPERS, steals),
          claimed,
        },
        {
          label: 'Steals, fixed victim ÷ random victim',
          estimate: against('policy-sleep', 'fixed-victim', SLEEPERS, steals),
          claimed,
        },
        { label: 'Time, taking one ÷ taking half', estimate: against('policy-sleep', 'steal-one', SLEEPERS) },
        {
          label: 'Time, fixed victim ÷ random victim',
          estimate: against('policy-sleep', 'fixed-victim', SLEEPERS),
        },
        {
          label: `Steals, taking one ÷ taking half, ${threads} computing`,
          estimate: against('policy-skewed', 'steal-one', many, steals),
        },
      ],
    },
    {
      statement: 'Cache-line padding and backoff matter under contention',
      explanation:
        'Cores share memory in cache lines, so two counters in one line slow each other’s writers; padding keeps them apart. ' +
        'Backoff makes a thread that lost a race wait a little longer each time before it tries again.',
      cores: 8,
      experiments: [
        {
          label: 'Shared queue, time unpadded ÷ padded',
          estimate: against('queue-inject', 'unpadded'),
          claimed,
        },
        {
          label: 'Shared queue, time without backoff ÷ with',
          estimate: against('queue-inject', 'no-backoff'),
          claimed,
        },
        { label: 'Stealing, time unpadded ÷ padded', estimate: against('queue-steal', 'unpadded', 2) },
        { label: 'Stealing, time without backoff ÷ with', estimate: against('queue-steal', 'no-backoff', 2) },
      ],
    },
    {
      statement: 'Stealing does not pay for tiny tasks, evenly divisible work or a strict chain',
      explanation:
        'A tiny task can cost less than scheduling it, even work can be split once in advance, ' +
        'and in a chain each step needs the one before. Each row is the speed of work stealing as a multiple of the simpler way.',
      experiments: [
        {
          label: 'Tiniest tasks, eager, against a plain loop',
          estimate: data.speedUp('size-10', 'sab-eager', many),
          claimed: noGain,
        },
        {
          label: 'Even work, against one equal share per thread',
          estimate: ratio(data.at('even-static', 'sab', many)?.time, data.at('even', 'sab', many)?.time),
          claimed: noGain,
        },
        {
          label: 'A chain, against a plain loop',
          estimate: data.speedUp('chain', 'sab', many),
          claimed: noGain,
        },
        {
          label: 'Tiniest tasks, lazy, against a plain loop',
          estimate: data.speedUp('size-10', 'sab', many),
        },
      ],
    },
    {
      statement: 'A native crossbeam deque beats one in a managed language',
      explanation:
        'Rust compiles an atomic operation to one instruction, where JavaScript calls into the engine. ' +
        'But Node reaches Rust through N-API, and pays for every crossing. The first two rows time the owner’s push and pop.',
      experiments: [
        {
          label: 'TypeScript’s time ÷ crossbeam’s inside Rust',
          estimate: data.compare('queue-push-pop', 'bare-sab', 'rust-crossbeam', 1),
          claimed,
        },
        {
          label: 'TypeScript’s time ÷ crossbeam’s through N-API',
          estimate: data.compare('queue-push-pop', 'bare-sab', 'bare-native', 1),
          claimed,
        },
        {
          label: 'One N-API call that does nothing',
          estimate: data.at('queue-crossing', 'bare-native', 1)?.perOp,
          unit: nanoseconds,
        },
        {
          label: 'fib, eager: time on sab ÷ on native',
          estimate: data.compare('fib-30', 'sab-eager', 'native-eager'),
        },
      ],
    },
  ];
}

export function schedulerClaimsSection(data: Measurements, claims: readonly ExplainedClaim[]): Blocks {
  const { cores } = data.results.environment;
  const measured = claims.filter((claim) => decide(claim).decisive);
  return (
    measured.length > 0 &&
    section(
      2,
      'Claims about schedulers',
      paragraph(
        'In work stealing each worker keeps its own queue of tasks, and one that runs out steals from another. ',
        'Each experiment changes one thing, mostly in a bare executor that has queues and nothing else. ',
        'Skua by default publishes a fork to its queue only when another worker may want it (lazy); ',
        'experiments on queues publish every fork (eager). ',
        `Where a claim names no figure, it must show at least ${factor(MATERIAL)}. Rows with no verdict are context.`,
      ),
      measured.map((claim) =>
        section(
          3,
          claim.statement,
          paragraph(verdictBadge(decide(claim).verdict), ` ${claim.explanation}`),
          experimentTable(claim.experiments),
          cores < (claim.cores ?? 1) &&
            note(
              `Machine too small: a full test takes ${claim.cores} cores or more, and this one has ${cores}.`,
            ),
        ),
      ),
    )
  );
}
