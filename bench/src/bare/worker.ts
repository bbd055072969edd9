/** A worker of the bare executor. It runs one round for each message, and answers with its tally. */
import { parentPort, workerData } from 'node:worker_threads';
import type { Attach } from '@skua/core/backend';
import { execute, Tally } from './executor.js';
import { operations } from './operations.js';
import type { Seat } from './policies.js';
import { meet } from './signals.js';
import type { TreePlan } from './trees.js';

export type Round = keyof typeof operations | TreePlan;

export interface WorkerSetup extends Omit<Seat, 'queues'> {
  readonly workerUrl: string;
  readonly shared: unknown;
  readonly signals: Int32Array;
}

const { workerUrl, shared, signals, ...place }: WorkerSetup = workerData;
const { attach }: { attach: Attach } = await import(workerUrl);
const seat: Seat = { ...place, queues: attach(shared, place.worker) };

parentPort!.on('message', (round: Round) => {
  meet(signals, seat.workers);
  const tally =
    typeof round === 'string'
      ? { ...new Tally(), sum: operations[round](seat, signals) }
      : execute(seat, signals, round);
  parentPort!.postMessage(tally);
});
