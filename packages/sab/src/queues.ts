/** The queues on their own, for benchmarks and tests. A pool needs none of this. */
import type { Backend } from '@skua/core/backend';
import { createQueues, type QueueOptions } from './host.js';
import type { Shared } from './worker.js';

declare const WORKER_URL: string;

export type { QueueOptions } from './host.js';
export { attach, type Shared, type Tuning } from './worker.js';

export function createBackend(options?: QueueOptions): Backend<Shared> {
  return { name: 'sab', workerUrl: WORKER_URL, create: (shape) => createQueues(shape, options) };
}
