import type { Backend, QueueShape, WorkerQueues } from '@skua/core/backend';
import * as mutex from '@skua/mutex/queues';
import * as sab from '@skua/sab/queues';
import { onTestFinished } from 'vitest';
import { addonMissing } from '../support/addon.js';

export const native = addonMissing ? undefined : await import('@skua/native/queues');

/** Every implementation of `Backend`. Add a new one here. */
export const subjects: [string, Backend][] = [
  ['sab', sab.createBackend()],
  ['sab, across the signed wrap', sab.createBackend({ origin: 2 ** 31 - 5 })],
  ['sab, across the unsigned wrap', sab.createBackend({ origin: 2 ** 32 - 5 })],
  ['sab, unpadded and without backoff', sab.createBackend({ padding: false, backoff: false })],
  ['mutex', mutex.createBackend()],
  ['mutex, across the signed wrap', mutex.createBackend({ origin: 2 ** 31 - 5 })],
  ['mutex, across the unsigned wrap', mutex.createBackend({ origin: 2 ** 32 - 5 })],
];
if (native) subjects.push(['native', native.createBackend()]);

export const SMALL: QueueShape = { workers: 3, lanes: 3, laneCapacity: 8, dequeCapacity: 4, fifoCapacity: 8 };

/** Queues that are disposed of with the test, and a way to be any of their workers on this thread. */
export async function open(backend: Backend, shape: QueueShape) {
  const host = backend.create(shape);
  onTestFinished(() => host.dispose());
  const { attach } = await import(backend.workerUrl);
  return { host, attachAs: (worker: number): WorkerQueues => attach(structuredClone(host.shared), worker) };
}
