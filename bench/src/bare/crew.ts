import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Stage } from '../pools/stage.js';
import type { Tally } from './executor.js';
import { backendFor, policyOf } from './policies.js';
import { createSignals } from './signals.js';
import type { Round, WorkerSetup } from './worker.js';

/** The threads of the bare executor, on one set of queues. */
export interface Crew {
  run(round: Round): Promise<Tally[]>;
  close(): Promise<void>;
}

/** `capacity` is that of every queue, a power of two. */
export function crewOf(stage: Stage, capacity: number): Promise<Crew> {
  return stage.hold({ capacity }, () => hire(stage.contender, stage.threads, capacity));
}

async function hire(contender: string, workers: number, capacity: number): Promise<Crew> {
  const policy = policyOf(contender);
  const backend = await backendFor(policy);
  const queues = backend.create({
    workers,
    lanes: 1,
    laneCapacity: capacity,
    dequeCapacity: capacity,
    fifoCapacity: capacity,
  });
  const signals = createSignals();
  const threads = Array.from({ length: workers }, (_, worker) => {
    const { workerUrl } = backend;
    const workerData: WorkerSetup = { worker, workers, policy, workerUrl, shared: queues.shared, signals };
    return new Worker(new URL('./worker.js', import.meta.url), { workerData });
  });
  const crew: Crew = {
    run(round) {
      signals.fill(0);
      for (const thread of threads) thread.postMessage(round);
      return Promise.all(threads.map(async (thread) => (await once(thread, 'message'))[0]));
    },
    async close() {
      await Promise.all(threads.map((thread) => thread.terminate()));
      queues.dispose();
    },
  };
  // An empty round waits for the threads to start, which must not eat into a warm-up.
  await crew.run({ shape: 'binary', leaves: 1 });
  return crew;
}
