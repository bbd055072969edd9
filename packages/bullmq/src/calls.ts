import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { skuaError } from '@skua/core/values';
import type { Job, Queue, QueueEvents } from 'bullmq';
import { FORMAT, type JobData, type Request, unpack } from './job-data.js';
import { onAbort } from './on-abort.js';

/** BullMQ starts jobs without a priority first, and then those with the lowest. */
const PRIORITIES = { high: undefined, normal: 1, low: 2 };
/** A client removes its jobs as they finish. This clears up after one that died. */
const KEEP_UNCLAIMED = { age: 3600 };
/** Events can be missed while Redis is out of reach, so the oldest calls are also looked up now and then. */
const SWEEP_MILLISECONDS = 1000;
const SWEEP_CALLS = 256;
const REMOVAL_MILLISECONDS = 2000;

interface Call {
  readonly name: string;
  /** Whether Redis has the job. */
  added: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** One client's outstanding calls, each a job. */
export class Calls {
  readonly #queue: Queue<JobData>;
  readonly #onError: (error: Error) => void;
  readonly #prefix = `${randomUUID()}-`;
  readonly #outstanding = new Map<string, Call>();
  /** One per outstanding call. They never reject. */
  readonly #endings = new Set<Promise<unknown>>();
  /** Commands under way. They never reject. */
  readonly #commands = new Set<Promise<unknown>>();
  #sweeper: NodeJS.Timeout | undefined;
  #count = 0;

  constructor(queue: Queue<JobData>, events: QueueEvents, onError: (error: Error) => void) {
    this.#queue = queue;
    this.#onError = onError;
    const collect = ({ jobId }: { jobId: string }) => {
      if (jobId.startsWith(this.#prefix)) this.#inBackground(this.#collect(jobId));
    };
    events.on('completed', collect).on('failed', collect);
  }

  submit(name: string, request: Request, signal: AbortSignal | undefined): Promise<unknown> {
    const id = this.#prefix + this.#count++;
    const unwatch = onAbort(signal, (reason) => this.#abandon(id, reason));
    const outcome = new Promise((resolve, reject) => {
      this.#outstanding.set(id, { name, added: false, resolve, reject });
    }).finally(unwatch);
    track(
      this.#endings,
      outcome.catch(() => {}),
    );
    this.#inBackground(this.#add(id, name, request));
    this.#scheduleSweep();
    return outcome;
  }

  /** Resolves when no call is outstanding and their jobs are gone, or Redis has had its chance to remove them. */
  async drain(): Promise<void> {
    await Promise.all(this.#endings);
    const removals = async () => {
      while (this.#commands.size > 0) await Promise.all(this.#commands);
    };
    await Promise.race([removals(), delay(REMOVAL_MILLISECONDS, undefined, { ref: false })]);
  }

  abandonAll(reason: unknown): void {
    for (const id of this.#outstanding.keys()) this.#abandon(id, reason);
  }

  async #add(id: string, name: string, request: Request): Promise<void> {
    try {
      await this.#queue.add(
        name,
        { skua: FORMAT, request },
        {
          jobId: id,
          priority: PRIORITIES[request.priority ?? 'normal'],
          removeOnComplete: KEEP_UNCLAIMED,
          removeOnFail: KEEP_UNCLAIMED,
        },
      );
    } catch (cause) {
      this.#take(id)?.reject(
        skuaError(
          'ERR_SKUA_REMOTE',
          `The call of '${name}' could not be queued: ${cause}. Check Redis, then call again.`,
          { cause },
        ),
      );
      return;
    }
    const call = this.#outstanding.get(id);
    if (call === undefined) await this.#queue.remove(id);
    else call.added = true;
  }

  #abandon(id: string, reason: unknown): void {
    const call = this.#take(id);
    call?.reject(reason);
    // BullMQ refuses to remove a running job. That one is collected when it ends.
    if (call?.added) this.#inBackground(this.#queue.remove(id));
  }

  async #collect(id: string): Promise<void> {
    const job = await this.#queue.getJob(id);
    const call = this.#take(id);
    try {
      call?.resolve(resultOf(job, call.name));
    } catch (error) {
      call?.reject(error);
    }
    await this.#queue.remove(id);
  }

  #take(id: string): Call | undefined {
    const call = this.#outstanding.get(id);
    this.#outstanding.delete(id);
    return call;
  }

  #scheduleSweep(): void {
    this.#sweeper ??= setTimeout(async () => {
      await this.#sweep().catch(this.#onError);
      this.#sweeper = undefined;
      if (this.#outstanding.size > 0) this.#scheduleSweep();
    }, SWEEP_MILLISECONDS).unref();
  }

  async #sweep(): Promise<void> {
    const oldest: string[] = [];
    for (const [id, { added }] of this.#outstanding) if (added && oldest.push(id) === SWEEP_CALLS) break;
    await Promise.all(
      oldest.map(async (id) => {
        const state = await this.#queue.getJobState(id);
        const isOver = state === 'completed' || state === 'failed' || state === 'unknown';
        if (isOver && this.#outstanding.has(id)) this.#inBackground(this.#collect(id));
      }),
    );
  }

  #inBackground(work: Promise<unknown>): void {
    track(this.#commands, work.catch(this.#onError));
  }
}

function track(set: Set<Promise<unknown>>, promise: Promise<unknown>): void {
  set.add(promise);
  promise.then(() => set.delete(promise));
}

/** The result of a job that is over. Throws what its task threw, or why there is neither. */
function resultOf(job: Job<JobData> | undefined, name: string): unknown {
  if (job === undefined) {
    throw skuaError(
      'ERR_SKUA_REMOTE',
      `The job for '${name}' was removed from Redis before its result was read. It may have run: call again if that is safe.`,
    );
  }
  const { result, failure } = job.data;
  if (result !== undefined) return unpack(result);
  if (failure?.attempt === job.attemptsStarted) throw unpack(failure.thrown);
  throw skuaError(
    'ERR_SKUA_REMOTE',
    `The call of '${name}' failed in BullMQ: ${job.failedReason}. Look at the logs of the machines that serve the queue.`,
  );
}
