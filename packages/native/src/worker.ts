import type { Injector, WorkerQueues } from '@skua/core/backend';
import { loadAddon, type Operations } from './addon.js';

export interface Shared {
  readonly addonPath: string;
  readonly key: number;
}

export function injectorOf({ push, take, lanesAreEmpty }: Operations): Injector {
  return { push, take, isEmpty: lanesAreEmpty };
}

export function attach({ addonPath, key }: Shared, worker: number): WorkerQueues {
  const operations = loadAddon(addonPath).attach(key, worker);
  const { pushFork, popFork, pushSpawn, takeSpawn, stealFork, stealSpawns, hasForks, victimIsEmpty } =
    operations;
  return {
    injector: injectorOf(operations),
    owner: { pushFork, popFork, pushSpawn, takeSpawn },
    thief: { stealFork, stealSpawns, hasForks, isEmpty: victimIsEmpty },
  };
}
