import type { Pool, PoolOptions } from '@skua/core';
import type * as tasks from '../tasks/index.js';
import type { Caller } from './caller.js';

export type SkuaPool = Pool<typeof tasks>;
export type SkuaOptions = PoolOptions & { readonly module?: URL };

const ALL_TASKS = new URL('../tasks/index.js', import.meta.url);

/** Imports the backend that a contender such as `native-eager` names, and no other. */
export function importBackend(contender: string): Promise<typeof import('@skua/sab')> {
  return import(`@skua/${contender.split('-')[0]}`);
}

export async function openSkua(contender: string, threads: number, wanted: SkuaOptions): Promise<SkuaPool> {
  const { module = ALL_TASKS, ...options } = wanted;
  const { createPool } = await importBackend(contender);
  const publish = contender.endsWith('-eager') ? 'eager' : 'lazy';
  return createPool<typeof tasks>(module, { threads, publish, ...options });
}

export function asCaller(pool: SkuaPool): Caller {
  return {
    call: <Result>(name: string, value: unknown) => pool.run(name as 'echo', [value]) as Promise<Result>,
    close: () => pool.close(),
  };
}

export function schedulerCounters(pool: SkuaPool): { steals: number; parks: number } {
  const counters = { steals: 0, parks: 0 };
  for (const { steals, parks } of pool.stats().workers) {
    counters.steals += steals;
    counters.parks += parks;
  }
  return counters;
}
