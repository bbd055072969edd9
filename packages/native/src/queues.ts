/** The queues on their own, for benchmarks and tests. A pool needs none of this. */
import type { Backend } from '@skua/core/backend';
import { type Addon, loadAddon } from './addon.js';
import { locateAddon } from './locate.js';
import { injectorOf, type Shared } from './worker.js';

declare const WORKER_URL: string;

export type { Addon, Operations } from './addon.js';
export { attach, type Shared } from './worker.js';

const addonPath = locateAddon();
export const addon: Addon = loadAddon(addonPath);

export function createBackend(): Backend<Shared> {
  return {
    name: 'native',
    workerUrl: WORKER_URL,
    create(shape) {
      const host = addon.create(shape);
      return {
        shared: { addonPath, key: host.key },
        injector: injectorOf(host),
        // Node never stops a thread inside a native call, and the thread's end vacates its seat.
        recover: () => true,
        dispose: () => addon.dispose(host.key),
      };
    },
  };
}
