import { type PoolOptions, sharedArray } from '@skua/core';
import { expect } from 'vitest';
import { REGION_BYTES, Thread, threadBlock } from '../../packages/core/src/shared/layout.js';
import { Ledger } from '../stress/ledger.js';
import { count, latch, latches, raise, reached } from '../support/latch.mjs';

export const FAULT_TASKS = new URL('./tasks.mjs', import.meta.url);

/** A pool to break, with what its workers share with the test, and the errors that `onError` has heard. */
export async function openRig(open, options: PoolOptions = {}) {
  const ledger = new Ledger(2 ** 16);
  const { hold, loading, release } = latches();
  const shared = { entries: ledger.entries, failures: sharedArray(Int32Array, 1), hold, loading, release };
  const reports = [];
  const pool = await open(FAULT_TASKS, {
    killAfter: Infinity,
    resourceLimits: { maxOldGenerationSizeMb: 32, maxYoungGenerationSizeMb: 4, stackSizeMb: 1 },
    onError: (error) => reports.push(error),
    workerData: shared,
    ...options,
  });
  return { pool, ledger, reports, ...shared };
}

export type Rig = Awaited<ReturnType<typeof openRig>>;

export const WORKER_EXIT = { code: 'ERR_SKUA_WORKER_EXIT' };
export const EXITED = { ...WORKER_EXIT, exitCode: 7 };
const causedBy = (cause: object) => ({ ...WORKER_EXIT, cause: expect.objectContaining(cause) });
const rejects = (call: Promise<unknown>, error: object) => expect(call).rejects.toMatchObject(error);

export interface Fault {
  /** Causes the fault and checks what its own call gets. `variant` is any natural number. */
  inject(rig: Rig, variant: number): Promise<unknown>;
  /** No other call may fail because of it. */
  harmless?: true;
}

const abandon = (how: string): Fault => ({
  async inject({ pool }) {
    const { taken, stopped } = latches();
    await rejects(pool.tasks.abandonChild(how, taken, stopped), EXITED);
    expect(count(stopped), 'the child stopped before the call rejected').toBe(1);
  },
});

/** Each needs two workers. */
export const crashes: Record<string, Fault> = {
  'process.exit': { inject: ({ pool }) => rejects(pool.tasks.exit(), EXITED) },
  'an uncaught exception': {
    inject: ({ pool }) => rejects(pool.tasks.throwLater(true), causedBy({ message: 'uncaught' })),
  },
  'an unhandled rejection': {
    inject: ({ pool }) => rejects(pool.tasks.rejectLater(true), causedBy({ message: 'unhandled' })),
  },
  'the heap limit': {
    inject: ({ pool }) => rejects(pool.tasks.exhaustHeap(), causedBy({ code: 'ERR_WORKER_OUT_OF_MEMORY' })),
  },
  'a stack overflow inside fork or join': {
    harmless: true,
    inject: ({ pool }, variant) =>
      rejects(pool.run('overflow', [variant % 64]), {
        name: 'RangeError',
        message: expect.stringMatching(/call stack/),
      }),
  },
  'a thief dying with a stolen fork': {
    inject: ({ pool }) => rejects(pool.tasks.inStolenFork('exit', latch()), EXITED),
  },
  'a thief dying with a stolen spawn': {
    inject: ({ pool }) => rejects(pool.tasks.inStolenSpawn('exit', latch()), EXITED),
  },
  'an owner dying while its fork runs elsewhere': abandon('fork'),
  'an owner dying while its spawn runs elsewhere': abandon('spawn'),
  'a death inside a queue operation, with the mutex held': {
    inject({ pool }) {
      const gates = Array.from({ length: pool.threads }, (_, worker) => threadBlock(worker) + Thread.GATE);
      return rejects(pool.tasks.dieInQueue(REGION_BYTES, gates, pool.backend === 'native'), EXITED);
    },
  },
  'a replacement that fails to load': {
    async inject({ pool, failures, reports }) {
      await pool.broadcast('identity');
      reports.length = 0;
      Atomics.store(failures, 0, 1);
      await rejects(pool.tasks.exit(), EXITED);
      await pool.broadcast('identity');
      expect(reports).toMatchObject([
        { code: 'ERR_SKUA_MODULE_LOAD', message: 'The module failed to load.' },
      ]);
    },
  },
};

/** These need a pool with `QUICK_KILL`, under which a worker that is merely slow may be killed too. */
export const runaways: Record<string, Fault> = {
  'a killed runaway': {
    harmless: true,
    // With shared memory among its arguments, the call rejects only once the worker is dead.
    inject: ({ pool }) => rejects(runAway(pool, 'runAway', []), { name: 'AbortError' }),
  },
  'a killed runaway in a stolen fork': {
    harmless: true,
    inject: ({ pool }) =>
      rejects(runAway(pool, 'inStolenFork', ['runAway', latch()]), { name: 'AbortError' }),
  },
};

export const QUICK_KILL = { killAfter: 10 };

/** Closes the pool while a replacement loads, with a call waiting for it. */
export async function closeDuringStartUp(
  { pool, hold, loading, release }: Rig,
  force: boolean,
): Promise<void> {
  raise(hold);
  await rejects(pool.run('exit', [], { worker: 0 }), EXITED);
  const waiting = Promise.allSettled([pool.run('leaf', [0], { worker: 0 })]);
  await reached(loading);
  const closed = pool.close({ force });
  raise(release);
  expect(await waiting).toMatchObject([force ? { reason: { code: 'ERR_SKUA_CLOSED' } } : { value: 1 }]);
  await closed;
}

/** Aborts the call once it is in its endless loop. */
function runAway(pool, task: string, args: unknown[]): Promise<unknown> {
  const started = latch();
  const controller = new AbortController();
  void reached(started).finally(() => controller.abort());
  return pool.run(task, [...args, started], { signal: controller.signal });
}
