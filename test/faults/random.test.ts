import { describe, expect, test } from 'vitest';
import { backends } from '../support/backends.js';
import { openRig } from './catalogue.js';
import { storms } from './storm.js';

describe.each(backends.map((backend, seed) => ({ ...backend, seed })))(
  'on $name, under load',
  ({ open, seed }) => {
    test.each(storms)(
      '$kind settle every promise and spare the other calls',
      async ({ options, rounds, run }) => {
        const tally = await run(await openRig(open, options), seed, rounds);
        expect(tally.unaffected).toBeGreaterThan(tally.rejected);
      },
    );
  },
);
