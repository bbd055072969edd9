import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { block, count, latch, latches, raise, reached } from '../support/latch.mjs';
import { abortable, backends, coded, expectIdle, taskModule } from './setup.js';

const module = taskModule('cancellation');
const killAfter = 10;
/** Long enough for a worker to have been replaced, had that been going to happen. */
const wellAfter = () => setTimeout(15 * killAfter);

describe.each(backends)('killAfter on $name', ({ share }) => {
  const errors = [];
  const options = { killAfter, concurrency: 2, onError: (error) => errors.push(error) };
  const shared = share(module, options);
  /** No earlier cancellation has left a timer running in this one. */
  const fresh = share(module, options);

  /** Cancels a call on worker 0 once it has started, and gives the workers that were replaced. */
  async function replacedBy(
    name: string,
    given: 'shared memory' | 'nothing',
    opening = shared,
    onceOverdue = (_pool) => {},
  ) {
    const pool = await opening();
    const { started, beats } = latches();
    await pool.broadcast('keep', [started, beats]);
    const before = await pool.broadcast('thread', []);
    const call = given === 'nothing' ? ['withKept', [name]] : [name, [started, beats]];
    const abort = abortable(pool, ...call, { worker: 0 });
    await reached(started);
    const reason = abort();
    // Timers of one length fire in the order made, so this follows the pool's own.
    const overdue = setTimeout(killAfter).then(() => onceOverdue(pool));
    expect(await reason).toBe('enough');
    const beatsAtRejection = count(beats);
    await overdue;
    await expectIdle(pool);
    if (given === 'shared memory') expect(count(beats)).toBe(beatsAtRejection);
    const after = await pool.broadcast('thread', []);
    expect(errors).toEqual([]);
    return [0, 1].filter((worker) => before[worker] !== after[worker]);
  }

  test.each([
    ['spin', 'nothing'],
    ['spin', 'shared memory'],
    ['spinAfterAwait', 'nothing'],
    ['writeForever', 'shared memory'],
  ])('replaces a worker that goes on with %s, given %s', async (name, given) => {
    expect(await replacedBy(name, given)).toEqual([0]);
  });

  test('replaces the thief of a fork that goes on', async () => {
    expect(await replacedBy('spinInStolenFork', 'shared memory')).toContain(1);
  });

  test('frees the slot of a call that only waits, and keeps its worker', async () => {
    // The pool cannot tell a worker that is waiting for a core from one that is stuck, so its verdict is held back.
    function hearFromWorker(pool) {
      const ran = latch();
      const call = pool.run('tick', [ran], { worker: 0 });
      block(ran);
      return call;
    }
    expect(await replacedBy('hang', 'nothing', fresh, hearFromWorker)).toEqual([]);
  });

  test('spares a worker that holds started work of a live call', async () => {
    const pool = await shared();
    const { liveStarted, liveRelease } = latches();
    const liveCall = pool.run('wait', [liveStarted, liveRelease, 'alive'], { worker: 0 });
    await reached(liveStarted);
    const { started, release } = latches();
    const abort = abortable(pool, 'hold', [started, release], { worker: 0 });
    await reached(started);
    abort();
    await wellAfter();
    raise(liveRelease);
    raise(release);
    expect([await liveCall, await abort()]).toEqual(['alive', 'enough']);
  });

  test('ends a runaway that has timed out, and the calls queued for its worker still run', async () => {
    const pool = await shared();
    const { started } = latches();
    const runaway = pool.run('spin', [started], { timeout: 1, worker: 0 });
    const queued = pool.run('echo', ['queued'], { worker: 0 });
    await expect(runaway).rejects.toMatchObject(coded('TIMEOUT', 'spin'));
    expect(await queued).toBe('queued');
  });
});

test('a task that stops within killAfter keeps its worker', async () => {
  const pool = await backends[0].open(module, { threads: 1, killAfter: 60_000 });
  const thread = await pool.tasks.thread();
  const { started, release } = latches();
  const abort = abortable(pool, 'hold', [started, release]);
  await reached(started);
  abort();
  await wellAfter();
  raise(release);
  expect([await abort(), await pool.tasks.thread()]).toEqual(['enough', thread]);
});
