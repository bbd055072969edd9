import { type Definition, on } from './definition.js';

const LEAVES = 200_000;

export const workloads: Definition[] = [
  {
    id: 'timeline',
    title: 'A traced run',
    description: 'Part of the skewed tree with trace: true, from which the worker timeline is drawn.',
    ops: LEAVES,
    unit: 'leaf',
    lineup: ({ most }) => on(most, 'sab'),
    async pooled(stage) {
      const pool = await stage.skua({ trace: true });
      let lastWarmEvent = 0;
      return {
        timeMs: 0,
        run: () => pool.tasks.skewed(0, LEAVES),
        start() {
          lastWarmEvent = pool.trace().traceEvents.reduce((last, { ts }) => Math.max(last, ts), 0);
        },
        timeline: () => ({
          title: 'A skewed tree of 200,000 leaves',
          contender: stage.contender,
          threads: stage.threads,
          events: pool.trace().traceEvents.filter(({ ph, ts }) => ph === 'M' || ts > lastWarmEvent),
        }),
      };
    },
  },
];
