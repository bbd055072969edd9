import { crewOf } from '../bare/crew.js';
import { OPERATIONS, type operations } from '../bare/operations.js';
import { total } from '../kernels/arithmetic.js';
import { BARE_BACKENDS } from '../plan/contenders.js';
import { type Definition, on, trial } from './definition.js';

const TUNINGS = ['unpadded', 'no-backoff'];
const CROWD = 8;
const EVERY_ID_ONCE = { ops: OPERATIONS, answer: String((OPERATIONS * (OPERATIONS + 1)) / 2) };

function operation(
  name: keyof typeof operations,
  described: Pick<Definition, 'title' | 'description' | 'unit' | 'lineup'>,
): Definition {
  return {
    ...described,
    ...EVERY_ID_ONCE,
    id: `queue-${name}`,
    async pooled(stage) {
      const crew = await crewOf(stage, OPERATIONS);
      return trial({
        run: () => crew.run(name),
        answer: (tallies) => total(tallies.map(({ sum }) => sum)),
        warmMs: 30,
        timeMs: 40,
      });
    },
  };
}

export const workloads: Definition[] = [
  operation('push-pop', {
    title: "The owner's push and pop",
    description: 'Each thread pushes 256 ids on its own deque and pops them, again and again.',
    unit: 'pair',
    lineup: ({ sweep, most }) => [...on(sweep, ...BARE_BACKENDS), ...on(most, ...TUNINGS)],
  }),
  operation('steal', {
    title: 'Push and steal',
    description: 'One thread pushes ids and another steals them. A thread on its own does both in turn.',
    unit: 'pair',
    lineup: () => [...on([1, 2], ...BARE_BACKENDS), ...on(2, ...TUNINGS)],
  }),
  operation('inject', {
    title: 'The global queue',
    description: 'Every thread pushes an id on the injector and takes one, again and again.',
    unit: 'pair',
    lineup: ({ sweep, most }) => [...on([...sweep, CROWD], ...BARE_BACKENDS), ...on(most, ...TUNINGS)],
  }),
  operation('probe', {
    title: 'Looking at an empty queue',
    description: "The cheapest operation, which is mostly the cost of reaching a backend's queues.",
    unit: 'look',
    lineup: () => on(1, ...BARE_BACKENDS),
  }),
  {
    ...EVERY_ID_ONCE,
    id: 'queue-crossing',
    title: 'One N-API call',
    description: 'A function of the addon that returns its argument: the cost of the boundary alone.',
    unit: 'call',
    lineup: () => on(1, 'bare-native'),
    async pooled() {
      const { addon, createBackend } = await import('@skua/native/queues');
      const shape = { workers: 1, lanes: 1, laneCapacity: 2, dequeCapacity: 2, fifoCapacity: 2 };
      const queues = createBackend().create(shape);
      const { noop } = addon.attach(queues.shared.key, 0);
      return {
        run() {
          let sum = 0;
          for (let id = 1; id <= OPERATIONS; id++) sum += noop(id);
          return sum;
        },
        metrics() {
          queues.dispose();
          return {};
        },
      };
    },
  },
];
