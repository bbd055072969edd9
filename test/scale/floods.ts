import { expect } from 'vitest';
import { latches, raise, reached } from '../support/latch.mjs';
import { runProgram } from '../support/program.js';

export const SCALE_TASKS = new URL('./tasks.mjs', import.meta.url);

/** Makes `count` calls of `echo` while every worker is blocked, then runs `whileFull` and checks every answer. */
export async function flood(
  pool,
  count: number,
  argumentOf = (i: number): unknown => i,
  whileFull = async () => {},
) {
  const { started, release } = latches();
  const blockers = pool.broadcast('blockOn', [started, release]);
  await reached(started, pool.threads);
  let right = 0;
  let left = count;
  const answered = new Promise<void>((resolve, reject) => {
    for (let i = 0; i < count; i++) {
      pool.run('echo', [argumentOf(i)]).then((value) => {
        if (value === argumentOf(i)) right++;
        if (--left === 0) resolve();
      }, reject);
    }
  });
  expect(pool.stats().queued).toBe(count);
  await whileFull();
  raise(release);
  await Promise.all([blockers, answered]);
  expect(right).toBe(count);
}

/** Uses up the pool's records from one worker. The others, and the caller, must get them afterwards. */
export async function exhaustRecords(pool, free: number, callsAfterwards: number): Promise<number> {
  const outcome = await pool.run('spawnUntilRefused');
  expect(outcome).toMatchObject({ code: 'ERR_SKUA_LIMIT', answered: outcome.made, forked: 4950 });
  // A spawn that has ended on another worker takes a second record, for the note that says so.
  expect(outcome.made).toBeGreaterThanOrEqual((free - 1) >> 1);
  await flood(pool, callsAfterwards);
  return outcome.made;
}

/** Runs a scenario of memory.mjs in a process of its own, and gives the most that it grew by, in MiB. */
export async function growthOf(backend: string, scenario: string, count: number): Promise<number> {
  const { stdout } = await runProgram(new URL('./memory.mjs', import.meta.url), [
    backend,
    scenario,
    `${count}`,
  ]);
  return JSON.parse(stdout);
}

export const BUFFER_SCENARIOS = ['arguments', 'results', 'forks'];
/** V8 frees shared buffers only when it collects, so each thread may hold a few hundred MiB of dead ones. */
export const BUFFER_ALLOWANCE = 700;
