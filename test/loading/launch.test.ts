// A process's first pool loads the rest of Skua while its threads start, so each of these has a process to itself.
import { describe, expect, test } from 'vitest';
import { project } from '../packaging/project.js';
import { cjsMain } from '../packaging/sources.js';

const app = project({
  'tasks.cjs': `
    require('skua');
    const { workerData } = require('node:worker_threads');
    exports.given = () => [workerData.value, process.env.VALUE];
    exports.hostFiles = () => Object.keys(require.cache).filter((path) => path.includes('open-pool')).length;`,
  'fail.cjs': `
    const { workerData: flag } = require('node:worker_threads');
    process.on('exit', () => Atomics.notify(flag, 0, Atomics.store(flag, 0, 1)));
    throw new RangeError('The preload failed.');`,
});

const run = (code: string) =>
  app.node(
    '--input-type=module',
    '-e',
    `import { createPool, sharedArray } from 'skua'; const tasks = process.cwd() + '/tasks.cjs'; ${code}`,
  );

describe.concurrent('the first createPool', () => {
  test('gives every worker the workerData and the environment of the moment of the call', async () => {
    const printed = await run(`
      const workerData = { value: 'before' };
      process.env.VALUE = 'before';
      const opening = createPool(tasks, { threads: 2, workerData });
      workerData.value = process.env.VALUE = 'after';
      const pool = await opening;
      console.log((await pool.broadcast('given')).join());`);
    expect(printed).toBe('before,before,before,before');
  });

  test('reads options that the object inherits', async () => {
    const printed = await run(`
      const pool = await createPool(tasks, Object.create({ threads: 3, trace: true }));
      console.log(pool.threads, Array.isArray(pool.trace().traceEvents));`);
    expect(printed).toBe('3 true');
  });

  test('rejects with the error of a thread that fails before the pool is built', async () => {
    const printed = await run(`
      const flag = sharedArray(Int32Array, 1);
      const opening = createPool(tasks, { threads: 1, workerData: flag, execArgv: ['--require', './fail.cjs'] });
      Atomics.wait(flag, 0, 0);
      await opening.catch((error) => console.log(error.code, error.message));`);
    expect(printed).toBe('ERR_SKUA_MODULE_LOAD The preload failed.');
  });

  test('leaves no thread behind if the backend cannot make its queues', async () => {
    const printed = await run(`
      import { backend } from 'skua';
      backend.create = () => { throw new RangeError('No queues.'); };
      await createPool(tasks, { threads: 2 }).catch((error) => console.log(error.message));`);
    expect(printed).toBe('No queues.');
  });

  test("loads the host's code on the host, and not in a worker that imports Skua", async () => {
    const call = `pool.tasks.hostFiles().then((count) => [require('./tasks.cjs').hostFiles(), count].join())`;
    expect(await app.node('-e', cjsMain('tasks.cjs', { call }))).toBe('1,0');
  });
});
