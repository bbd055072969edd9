import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { SHARE_ENV } from 'node:worker_threads';
import { describe, expect, test, vi } from 'vitest';
import { latch, raise } from '../support/latch.mjs';
import { backends, coded, expectIdle, reasonOf, taskModule } from './setup.js';

const module = taskModule('lifecycle');

const INVALID_FOR_POOLS = {
  threads: [0, -1, 1.5, '2', Number.NaN, Infinity, 100_000, null],
  concurrency: [0, 0.5, '1'],
  maxQueue: [-1, 0.5, Number.NaN],
  killAfter: [-1, Number.NaN, '1', 2 ** 40],
  onError: ['log'],
  preload: [1, [1]],
  trace: ['yes'],
  env: ['A=1'],
  execArgv: ['--expose-gc', [1]],
  resourceLimits: [64],
  publish: ['never'],
  thread: [2],
};

const INVALID_FOR_CALLS = {
  signal: [{}, new AbortController(), null],
  timeout: [0, -1, Number.NaN, '5', 2 ** 31],
  priority: ['urgent', 1, 'toString'],
  worker: [-1, 1, 0.5, '0'],
  window: [0, -1, 1.5, Infinity, '1'],
  ordered: ['yes'],
  args: ['one', 1],
  onProgress: [true],
  timeOut: [5],
};

const each = (table: object) =>
  Object.entries(table).flatMap(([name, values]) => values.map((value) => [name, { [name]: value }]));

describe.each(backends)('options on $name', ({ createPool, open, share }) => {
  const shared = share(module, { threads: 1 });

  test('createPool names an invalid option', async () => {
    for (const [name, options] of [...each(INVALID_FOR_POOLS), ['options', 4], ['options', null]]) {
      await expect(createPool(module, options)).rejects.toMatchObject(coded('INVALID_OPTION', name));
    }
  });

  test('every kind of call names an invalid option, and the task', async () => {
    const pool = await shared();
    for (const [name, options] of each(INVALID_FOR_CALLS)) {
      const streams = [pool.mapStream('echo', [1], options), pool.iterate('count', [1], options)];
      const calls = [
        pool.run('echo', [1], options),
        pool.map('echo', [1], options),
        ...streams.map((s) => s.next()),
      ];
      for (const reason of await Promise.all(calls.map(reasonOf))) {
        expect(reason).toMatchObject(coded('INVALID_OPTION', `'${name}'`));
        expect(reason.message).toMatch(/'echo'|'count'/);
      }
    }
    await expectIdle(pool);
  });

  test('an option that is undefined has its default', async () => {
    const unset = (table: object) =>
      Object.fromEntries(
        Object.keys(table)
          .slice(0, -1)
          .map((name) => [name, undefined]),
      );
    const pool = await open(module.href, unset(INVALID_FOR_POOLS));
    expect(pool.threads).toBe(availableParallelism());
    const { signal, timeout, priority, worker } = {};
    expect(await pool.run('echo', [1], { signal, timeout, priority, worker })).toBe(1);
  });

  test('workers get workerData, env, execArgv, resourceLimits and preloads', async () => {
    const preload = taskModule('preload');
    const given = {
      workerData: { map: new Map([[1, 2]]) },
      env: { ONLY: 'this' },
      execArgv: ['--no-deprecation'],
    };
    const pool = await open(fileURLToPath(module), {
      ...given,
      resourceLimits: { maxOldGenerationSizeMb: 200 },
      preload: [`${preload}?first`, new URL('?second', preload)],
    });
    const expected = { ...given, heap: 200, preloaded: ['?first', '?second'] };
    expect(await pool.broadcast('surroundings', [])).toEqual([expected, expected]);
  });

  test('onError hears of a failure outside any call, and the pool goes on', async () => {
    const onError = vi.fn();
    const pool = await open(module, { threads: 1, onError });
    const go = latch();
    await pool.tasks.failOutsideAnyCall(go);
    raise(go);
    await vi.waitUntil(() => onError.mock.calls.length > 0, { timeout: 30_000, interval: 2 });
    expect(await pool.tasks.echo(1)).toBe(1);
    expect(onError).toHaveBeenCalledOnce();
    const [[error]] = onError.mock.calls;
    expect(error.cause ?? error).toBeInstanceOf(SyntaxError);
  });

  test('a module that throws rejects createPool with its own error', async () => {
    const reason = await reasonOf(createPool(taskModule('unloadable'), { threads: 2 }));
    expect(reason).toBeInstanceOf(TypeError);
    expect(reason).toMatchObject({ detail: 7, ...coded('MODULE_LOAD', 'cannot load') });
  });
});

describe('createPool', () => {
  const { createPool, open } = backends[0];

  test('waits for the top-level code of the module', async () => {
    const pool = await open(taskModule('set-up'), { threads: 1 });
    expect(await pool.tasks.readTable()).toEqual(['awaited', 9]);
  });

  test('gives workers no workerData, and a copy of the environment unless it is to be shared', async () => {
    vi.stubEnv('SKUA_TEST', 'inherited');
    const [copying, sharing] = await Promise.all([
      open(module, { threads: 1 }),
      open(module, { threads: 1, env: SHARE_ENV }),
    ]);
    const { workerData, env } = await copying.tasks.surroundings();
    expect([workerData ?? null, env.SKUA_TEST]).toEqual([null, 'inherited']);
    await sharing.tasks.setVariable('SKUA_TEST', 'shared');
    await copying.tasks.setVariable('SKUA_TEST', 'private');
    expect(process.env.SKUA_TEST).toBe('shared');
    vi.unstubAllEnvs();
  });

  test.each(['./tasks.js', 'tasks', '', undefined, {}])('refuses the module %j', async (module) => {
    await expect(createPool(module)).rejects.toMatchObject(coded('INVALID_ARGUMENT', 'import.meta.url'));
  });

  test('names a module or preload that is missing', async () => {
    await expect(createPool(taskModule('absent'), { threads: 1 })).rejects.toThrow('absent.mjs');
    await expect(createPool(module, { threads: 1, preload: taskModule('absent') })).rejects.toThrow(
      'absent.mjs',
    );
  });

  test.each([
    ['workerData', () => {}],
    ['execArgv', ['--no-such-flag']],
  ])('rejects a %s that Node refuses', async (name, value) => {
    await expect(createPool(module, { threads: 2, [name]: value })).rejects.toThrow(/cloned|no-such-flag/);
  });
});
