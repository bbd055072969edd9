import { describe, test } from 'vitest';
import { closeDuringStartUp, openRig } from '../faults/catalogue.js';
import { storm, suddenDeaths } from '../faults/storm.js';
import { backends } from '../support/backends.js';
import { Residency, report, scaled } from './report.js';

const BATCHES = Math.max(2, scaled(10));
const FAULTS_PER_BATCH = 65;
const DEATHS_PER_BATCH = 34;
const CLOSES = scaled(10);

describe.each(backends)('on $name', ({ name, open }) => {
  test.each([
    ['faults of the catalogue', storm, FAULTS_PER_BATCH],
    ['deaths at a random step', suddenDeaths, DEATHS_PER_BATCH],
  ])('one pool survives all %s', async (what, inject, count) => {
    const rig = await openRig(open, { threads: 3, concurrency: 2 });
    const residency = new Residency();
    const total = { faults: 0, unaffected: 0, rejected: 0 };
    for (let batch = 0; batch < BATCHES; batch++) {
      const tally = await inject(rig, 100 + batch, count);
      for (const key of Object.keys(total)) total[key] += tally[key];
      residency.sample();
    }
    report(name, {
      [what]: total.faults,
      'other jobs right': total.unaffected,
      'rejected with their worker': total.rejected,
      ...residency.expectSteady(200),
    });
  });

  test('close during start-up', async () => {
    for (let i = 0; i < CLOSES; i++) await closeDuringStartUp(await openRig(open), i % 2 === 0);
    report(name, { 'closes during start-up': CLOSES });
  });
});
