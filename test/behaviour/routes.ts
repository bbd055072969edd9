import { backends, collect, taskModule } from './setup.js';
import * as tasks from './tasks/routes.mjs';

const LOCAL = ['fork', 'spawn', 'parallelMap', 'parallelReduce', 'parallelFind'];
const module = taskModule('routes');

/**
 * The places in which a child task can run: outside a pool, on its parent's thread, or on a thief's.
 * `prepare`, called in a `describe` block, gives a function that calls a task of `tasks/routes.mjs` there.
 */
export const places = [
  {
    place: 'outside a pool',
    routes: LOCAL,
    prepare:
      () =>
      async (name: string, ...args: unknown[]) =>
        Reflect.get(tasks, name)(...args),
  },
  ...backends.flatMap(({ name, share }) =>
    [
      { routes: LOCAL, options: { threads: 1, publish: 'lazy' } },
      { routes: LOCAL, options: { threads: 1, publish: 'eager' } },
      { routes: ['stolen fork', 'stolen spawn'], options: { threads: 2, publish: 'lazy' } },
    ].map(({ routes, options }) => ({
      place: `on ${name}, ${options.threads} threads, ${options.publish}`,
      routes,
      prepare() {
        const shared = share(module, options);
        return async (name: string, ...args: unknown[]) => (await shared()).run(name, args);
      },
    })),
  ),
];

/** The ways in which the main thread can have a task run with one argument. */
export const submissions = {
  run: (pool, name, value) => pool.run(name, [value]),
  broadcast: async (pool, name, value) => (await pool.broadcast(name, [value]))[0],
  map: async (pool, name, value) => (await pool.map(name, [value]))[0],
  mapStream: async (pool, name, value) => (await collect(pool.mapStream(name, [value])))[0],
};
