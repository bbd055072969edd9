import { inspect } from 'node:util';
import type { Pool } from '@skua/core';
import { encode } from '@skua/core/values';
import { type Job, UnrecoverableError, Worker, type WorkerOptions } from 'bullmq';
import { FORMAT, type JobData, pack, packThrown, type Request, unpack } from './job-data.js';
import { checkTarget, untilReady } from './ready.js';

const REASON_LENGTH = 500;

/** The pool as jobs see it: by names that only the pool can check. */
type AnyPool = Pool<Record<string, (...args: unknown[]) => unknown>>;

/**
 * Runs the queue's jobs on the pool, by default as many at a time as it has threads. Returns BullMQ's worker:
 * close that first, and then the pool.
 */
export async function serve<Module>(
  pool: Pool<Module>,
  queue: string,
  options: WorkerOptions,
): Promise<Worker> {
  checkTarget('serve', queue, options);
  const worker = new Worker<JobData>(
    queue,
    (job, _, signal) => runJob(pool as unknown as AnyPool, job, signal),
    {
      concurrency: pool.threads,
      ...options,
    },
  );
  await untilReady(queue, [worker], () => worker.close(true));
  return worker;
}

async function runJob(pool: AnyPool, job: Job<JobData>, signal: AbortSignal | undefined): Promise<void> {
  if (job.data?.skua !== FORMAT) {
    throw new UnrecoverableError(
      'This job is not a call from this version of @skua/bullmq. Give Skua a queue of its own, and run one version on all machines.',
    );
  }
  const { request } = job.data;
  // An earlier attempt stored its result and then died.
  if (request === undefined) return;

  let returned = false;
  let result: string;
  try {
    const value = await call(pool, job.name, request, signal);
    returned = true;
    result = pack(encode(value));
  } catch (thrown) {
    await job.updateData({
      skua: FORMAT,
      request,
      failure: { thrown: packThrown(thrown), attempt: job.attemptsStarted },
    });
    // BullMQ shows this reason, and keeps it in the event stream.
    const reason = (thrown instanceof Error ? `${thrown.message}` : inspect(thrown)).slice(0, REASON_LENGTH);
    // Running the task again cannot help a result that cannot be sent.
    throw returned ? new UnrecoverableError(reason) : new Error(reason);
  }
  await job.updateData({ skua: FORMAT, result });
}

function call(
  pool: AnyPool,
  name: string,
  request: Request,
  signal: AbortSignal | undefined,
): Promise<unknown> {
  const { items, timeout, priority } = request;
  const args = unpack(request.args) as unknown[];
  const options = { signal, timeout, priority };
  return items === undefined
    ? pool.run(name, args, options)
    : pool.map(name, unpack(items) as unknown[], { ...options, args });
}
