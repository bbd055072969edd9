import type { Contender } from '../results/schema.js';

export const BACKENDS = ['sab', 'native', 'mutex'];
export const EAGER_BACKENDS = BACKENDS.map((backend) => `${backend}-eager`);
export const BARE_BACKENDS = BACKENDS.map((backend) => `bare-${backend}`);

/** The backend that a contender such as `native-eager` or `bare-native` runs on, if it names one. */
export function backendOf(contender: string): string | undefined {
  return BACKENDS.find((backend) => contender.replace(/^bare-/, '').startsWith(backend));
}

const PEER_SETTINGS = {
  piscina: "minThreads = maxThreads, atomics: 'sync', FixedQueue, recordTiming: false",
  tinypool: 'minThreads = maxThreads, useAtomics: true',
  poolifier: 'FixedThreadPool, enableEvents: false',
  workerpool: "minWorkers = maxWorkers, workerType: 'thread'",
};
export const PEERS = Object.keys(PEER_SETTINGS);

const CONTROLS = {
  'locked-fifo': ['one locked FIFO', 'every task goes through one FIFO behind one lock, unbatched'],
  'static-shards': ['static shards', 'the roots are dealt out in turn, and nobody steals'],
  'global-ring': ['one lock-free ring', 'every task goes through one lock-free MPMC ring'],
  unpadded: ['no padding', 'the counters of the queues share cache lines'],
  'no-backoff': ['no backoff', 'a thread that loses a race or finds no work retries at once'],
  'steal-one': ['steal one', 'a thief takes one spawn instead of half'],
  'fixed-victim': ['fixed victim', 'every thief starts its search at the first worker'],
  'oldest-first': ['oldest-first owner', 'the owner takes its oldest fork instead of its newest'],
} as const;

function contender(id: string, kind: Contender['kind'], settings: string, label = id): Contender {
  return { id, label, kind, language: 'TypeScript', settings };
}

export const contenders: readonly Contender[] = [
  contender('sequential', 'sequential', 'plain functions on the main thread'),
  ...BACKENDS.flatMap((id) => [
    contender(id, 'backend', 'default options'),
    contender(`${id}-eager`, 'backend', "publish: 'eager'", `${id}, eager`),
    contender(`bare-${id}`, 'control', `the queues of @skua/${id} on the bare executor`, `${id} queues`),
  ]),
  contender('sab-again', 'backend', 'the same as sab, to show the noise floor', 'sab, again'),
  ...Object.entries(PEER_SETTINGS).map(([id, settings]) => contender(id, 'peer', settings)),
  ...Object.entries(CONTROLS).map(([id, [label, change]]) =>
    contender(id, 'control', `the bare executor on sab queues, except that ${change}`, label),
  ),
];
