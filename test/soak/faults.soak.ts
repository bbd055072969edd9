import { describe, test } from 'vitest';
import { closeDuringStartUp, openRig } from '../faults/catalogue.js';
import { storms } from '../faults/storm.js';
import { backends } from '../support/backends.js';
import { Residency, report, scaled } from './report.js';

const BATCHES = 10;
/** A thousand faults on each backend. */
const REPEATS = scaled(1000 / BATCHES / storms.reduce((sum, { rounds }) => sum + rounds, 0));
const CLOSES = scaled(10);

describe.each(backends)('on $name', ({ name, open }) => {
  test.each(storms)('one pool survives all $kind', async ({ kind, options, rounds, run }) => {
    const rig = await openRig(open, options);
    const residency = new Residency();
    const total = { faults: 0, unaffected: 0, rejected: 0 };
    for (let batch = 0; batch < BATCHES; batch++) {
      const tally = await run(rig, 100 + batch, rounds * REPEATS);
      for (const key of Object.keys(total)) total[key] += tally[key];
      residency.sample();
    }
    report(name, {
      [kind]: total.faults,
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
