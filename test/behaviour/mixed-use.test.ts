import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { backends, collect, expectIdle, neverKill, range, taskModule } from './setup.js';

const LENGTH = 40;
const doubled = range(LENGTH).map((n) => 2 * n);

async function firstFew(values: AsyncIterable<unknown>) {
  const taken = [];
  for await (const value of values) if (taken.push(value) === 3) break;
  return taken;
}

/** Each kind of use, with what it gives if it is left alone. */
const uses = {
  forks: [(pool, options) => pool.run('fib', [14], options), 377],
  spawns: [(pool, options) => pool.run('doubleBySpawn', [4], options), 8],
  map: [(pool, options) => pool.map('doubleUnevenly', range(LENGTH), options), doubled],
  asyncMap: [(pool, options) => pool.map('doubleBySpawn', range(LENGTH), options), doubled],
  stream: [
    (pool, options) => collect(pool.mapStream('doubleSomeLater', range(LENGTH), { ...options, window: 5 })),
    doubled,
  ],
  generator: [
    (pool, options) => collect(pool.iterate('countLater', [LENGTH], { ...options, window: 3 })),
    range(LENGTH),
  ],
  leftStream: [(pool, options) => firstFew(pool.mapStream('double', range(LENGTH), options)), [0, 2, 4]],
  leftGenerator: [(pool, options) => firstFew(pool.iterate('spawnedFibs', [20], options)), [0, 1, 1]],
};

const step = fc.record({
  use: fc.constantFrom(...Object.keys(uses)),
  priority: fc.constantFrom('high', 'normal', 'low'),
  worker: fc.constantFrom(undefined, undefined, 0, 1),
  timeout: fc.constantFrom(undefined, undefined, 0.01, 60_000),
  /** In turns of the event loop. */
  abortAfter: fc.option(fc.nat(60), { freq: 2 }),
});

describe.each(backends)('mixed use on $name', ({ open }) => {
  test.each([{}, { concurrency: 2, maxQueue: 2 }])(
    'with %j, everything gives its result or the reason that it was stopped for',
    async (limits) => {
      const pool = await open(taskModule('batches'), { ...limits, ...neverKill });

      async function perform({ use, abortAfter, ...options }) {
        const [start, expected] = uses[use];
        const controller = new AbortController();
        const outcome = Promise.allSettled([start(pool, { ...options, signal: controller.signal })]);
        for (let turn = 0; turn < abortAfter; turn++) await setImmediate();
        if (abortAfter !== null) controller.abort({ code: 'aborted' });
        const [{ status, value, reason }] = await outcome;
        const excuses = [
          abortAfter !== null && 'aborted',
          options.timeout < 1 && 'ERR_SKUA_TIMEOUT',
          'maxQueue' in limits && 'ERR_SKUA_QUEUE_FULL',
        ];
        if (status === 'fulfilled') expect(value).toEqual(expected);
        else expect(excuses).toContain(reason.code);
      }

      const property = fc.asyncProperty(fc.array(step, { maxLength: 12, size: 'max' }), async (steps) => {
        await Promise.all(steps.map(perform));
        await expectIdle(pool);
      });
      await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
    },
  );
});
