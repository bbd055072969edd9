// Faults at random moments, in a pool that is busy with every kind of task.
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { checkComplete, runsOf, type Shape, workerOf } from '../stress/ledger.js';
import { count, latch } from '../support/latch.mjs';
import { crashes, type Fault, QUICK_KILL, type Rig, runaways, WORKER_EXIT } from './catalogue.js';
import { census, eventually, expectNoLeak, regionOf } from './region.js';

type Job = [shape: Shape, size: number];

/** These never wait on a worker while it runs something else. */
const SYNCHRONOUS: Job[] = [
  ['calls', 1],
  ['calls', 1],
  ['forkTree', 2000],
  ['forkLoop', 300],
];
const ANY: Job[] = [
  ...SYNCHRONOUS,
  ['spawnTree', 100],
  ['spawnLoop', 300],
  ['forkParcels', 10],
  ['spawnParcels', 15],
  ['map', 200],
  ['slowMap', 60],
  ['generator', 40],
];
const JOBS_PER_ROUND = 12;

const plans = (seed: number, numRuns: number) =>
  fc.sample(
    fc.noBias(
      fc.record({
        jobs: fc.array(fc.nat(), { minLength: JOBS_PER_ROUND, maxLength: JOBS_PER_ROUND }),
        moment: fc.nat(JOBS_PER_ROUND - 1),
        variant: fc.nat(),
      }),
    ),
    { seed, numRuns },
  );

export interface Tally {
  faults: number;
  /** The other jobs: those that gave the right answer, and those that had work on a worker that died. */
  unaffected: number;
  rejected: number;
}

/** Starts a job. The promise says how it failed, if it did, and rejects on a wrong answer. */
function startJob({ pool, ledger }: Rig, [shape, size]: Job, tally: Tally) {
  const { entries, done } = ledger.start(pool, shape, size);
  return done.then(
    (result) => {
      checkComplete(shape, entries, result);
      tally.unaffected++;
      return [];
    },
    (error) => {
      expect(error).toMatchObject(WORKER_EXIT);
      tally.rejected++;
      return [{ shape, entries, error }];
    },
  );
}

/** Starts a job and aborts it some turns of the event loop later. It may have finished, or died, by then. */
async function abortJob({ pool, ledger }: Rig, [shape, size]: Job, turns: number): Promise<void> {
  const controller = new AbortController();
  const withSignal = (method: string) => (name: string, input: unknown) =>
    pool[method](name, input, { signal: controller.signal });
  const signalled = { run: withSignal('run'), map: withSignal('map'), iterate: withSignal('iterate') };
  const outcome = ledger.start(signalled, shape, size).done.catch((error) => error.code ?? error);
  for (let turn = 0; turn < turns; turn++) await setImmediate();
  controller.abort('aborted');
  expect([size, 'aborted', WORKER_EXIT.code]).toContain(await outcome);
}

/** Injects `rounds` faults, taking the catalogue's in turn. */
async function storm(
  faults: Record<string, Fault>,
  menu: Job[],
  rig: Rig,
  seed: number,
  rounds: number,
): Promise<Tally> {
  const tally = { faults: 0, unaffected: 0, rejected: 0 };
  const catalogue = Object.entries(faults);
  for (const [round, { jobs, moment, variant }] of plans(seed, rounds).entries()) {
    const [name, fault] = catalogue[round % catalogue.length];
    const started = [];
    for (const [index, job] of jobs.entries()) {
      if (index === moment) started.push(fault.inject(rig, variant).then(() => []));
      started.push(startJob(rig, menu[job % menu.length], tally));
      // The failure is reported below, by `Promise.all`.
      Promise.allSettled(started);
      if (job & 1024) await setImmediate();
    }
    const casualties = (await Promise.all(started)).flat();
    await expectNoLeak(rig.pool);
    if (fault.harmless) expect(casualties, name).toEqual([]);
    for (const { shape, entries, error } of casualties) {
      const dead = Number(/^Worker (\d+) stopped/.exec(error.message)[1]);
      // A task that waits for a buffer to arrive belongs to its worker before it has run.
      if (shape.endsWith('Parcels')) continue;
      const ranThere = entries.some((entry) => runsOf(entry) > 0 && workerOf(entry) === dead);
      expect(ranThere, `after ${name}, a rejected ${shape} had run on the dead worker`).toBe(true);
    }
    rig.ledger.clear();
    tally.faults++;
  }
  return tally;
}

/** Kills `rounds` workers, each at a random atomic operation of the scheduler or its queues. */
async function suddenDeaths(rig: Rig, seed: number, rounds: number): Promise<Tally> {
  const { pool } = rig;
  const tally = { faults: 0, unaffected: 0, rejected: 0 };
  const words = regionOf(pool);
  for (const { jobs, moment, variant } of plans(seed, rounds)) {
    const died = latch();
    const worker = moment % pool.threads;
    await pool
      .run('dieAtStep', [1 + (variant % 3000), died], { worker })
      .catch((error) => expect(error).toMatchObject(WORKER_EXIT));
    do {
      const aborted = jobs.slice(0, 3).map((job) => abortJob(rig, ANY[job % ANY.length], job % 8));
      await Promise.all([...aborted, ...jobs.map((job) => startJob(rig, ANY[job % ANY.length], tally))]);
      await eventually(() => census(words).live).toBe(0);
      rig.ledger.clear();
    } while (count(died) === 0);
    await pool.run('identity', [], { worker });
    tally.faults++;
  }
  const { records, heapWords } = census(words);
  expect(Math.min(records, heapWords), 'blocks that were freed twice').toBeGreaterThanOrEqual(0);
  expect(pool.stats()).toMatchObject({ queued: 0, running: 0 });
  return tally;
}

const BUSY = { threads: 3, concurrency: 2 };

/** Each with its pool's options, and with enough rounds for every fault to strike once. */
export const storms = [
  {
    kind: 'crashes',
    options: BUSY,
    rounds: Object.keys(crashes).length,
    run: storm.bind(null, crashes, ANY),
  },
  // A worker that holds work of a live call is never killed, so a runaway would hold up a waiting task for good.
  {
    kind: 'runaways',
    options: { ...BUSY, ...QUICK_KILL },
    rounds: Object.keys(runaways).length,
    run: storm.bind(null, runaways, SYNCHRONOUS),
  },
  { kind: 'deaths at a random step', options: BUSY, rounds: 7, run: suddenDeaths },
];
