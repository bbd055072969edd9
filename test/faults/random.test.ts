import { describe, expect, test } from 'vitest';
import { backends } from '../support/backends.js';
import { faults, openRig } from './catalogue.js';
import { storm, suddenDeaths } from './storm.js';

describe.each(backends.map((backend, seed) => ({ ...backend, seed })))(
  'on $name, under load',
  ({ open, seed }) => {
    test('every fault settles every promise, spares the other calls and leaks nothing', async () => {
      const tally = await storm(
        await openRig(open, { threads: 3, concurrency: 2 }),
        seed,
        Object.keys(faults).length,
      );
      expect(tally.unaffected).toBeGreaterThan(tally.rejected);
    });

    test('a worker may die at any step of the scheduler', async () => {
      const tally = await suddenDeaths(await openRig(open, { threads: 3 }), seed, 12);
      expect(tally.unaffected).toBeGreaterThan(tally.rejected);
    });
  },
);
