/** The scheduling policies of the bare executor. `bare-sab` is the base, and each control changes one thing. */
import { type Backend, NONE, type WorkerQueues } from '@skua/core/backend';

export interface Policy {
  readonly backend: 'sab' | 'native' | 'mutex';
  /** Every task goes through the injector instead of its maker's own queue. */
  readonly global: boolean;
  readonly victim: 'random' | 'fixed' | 'none';
  readonly stealHalf: boolean;
  readonly newestFirst: boolean;
  readonly padding: boolean;
  readonly backoff: boolean;
}

const BASE: Policy = {
  backend: 'sab',
  global: false,
  victim: 'random',
  stealHalf: true,
  newestFirst: true,
  padding: true,
  backoff: true,
};

const CHANGES: Record<string, Partial<Policy>> = {
  'bare-sab': {},
  'bare-native': { backend: 'native' },
  'bare-mutex': { backend: 'mutex' },
  'global-ring': { global: true },
  'locked-fifo': { global: true, backend: 'mutex' },
  'static-shards': { victim: 'none' },
  'fixed-victim': { victim: 'fixed' },
  'steal-one': { stealHalf: false },
  'oldest-first': { newestFirst: false },
  unpadded: { padding: false },
  'no-backoff': { backoff: false },
};

export function policyOf(contender: string): Policy {
  return { ...BASE, ...CHANGES[contender] };
}

export async function backendFor({ backend, padding, backoff, stealHalf }: Policy): Promise<Backend> {
  const { createBackend } = await import(`@skua/${backend}/queues`);
  return createBackend(backend === 'sab' ? { padding, backoff, stealHalf } : {});
}

/** Where one worker puts its tasks and where it finds them. */
export interface Scheduler {
  push(id: number): boolean;
  take(): number;
  steal(): number;
}

export interface Seat {
  readonly worker: number;
  readonly workers: number;
  readonly policy: Policy;
  readonly queues: WorkerQueues;
}

export function scheduler({ worker, workers, policy, queues }: Seat, kind: 'forks' | 'spawns'): Scheduler {
  const { injector, owner, thief } = queues;
  if (policy.global)
    return { push: (id) => injector.push(0, id), take: () => injector.take(1), steal: () => NONE };

  function steal(): number {
    if (policy.victim === 'none') return NONE;
    const first = policy.victim === 'random' ? Math.floor(Math.random() * workers) : 0;
    for (let step = 0; step < workers; step++) {
      const victim = (first + step) % workers;
      if (victim === worker) continue;
      const id = kind === 'forks' ? thief.stealFork(victim) : thief.stealSpawns(victim);
      if (id !== NONE) return id;
    }
    return NONE;
  }

  if (kind === 'spawns') return { push: (id) => owner.pushSpawn(id), take: () => owner.takeSpawn(), steal };
  const take = policy.newestFirst ? () => owner.popFork() : () => thief.stealFork(worker);
  return { push: (id) => owner.pushFork(id), take, steal };
}
