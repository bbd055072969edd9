import { describe, expect, test } from 'vitest';
import { coded, expectIdle, layouts, taskModule } from './setup.js';
import * as plain from './tasks/misuse.mjs';

const { handleMisuses, starterNames } = plain;

function misuseFails(call: (name: string, ...args: unknown[]) => Promise<unknown>) {
  test.each(Object.keys(handleMisuses))('a handle %s is refused', async (misuse) => {
    for (const storm of [0, 18]) {
      await expect(call('misuseHandle', misuse, storm)).rejects.toMatchObject(coded('INVALID_HANDLE'));
    }
    expect(await call('fib', 12)).toBe(144);
  });

  test.each(starterNames)('%s refuses what is not a function', async (starter) => {
    for (const fn of ['name', 'nothing']) {
      await expect(call('start', starter, fn)).rejects.toMatchObject(coded('NOT_A_TASK'));
    }
  });

  test.each(starterNames.filter((name) => !/spawn|nothing/.test(name)))(
    '%s refuses an asynchronous task',
    async (starter) => {
      for (const fn of ['later', 'promise']) {
        await expect(call('start', starter, fn)).rejects.toMatchObject(coded('ASYNC_FORK', fn));
      }
    },
  );

  test('a fork cannot spawn', async () => {
    await expect(call('spawnInFork')).rejects.toMatchObject(coded('ASYNC_FORK', 'echo'));
  });
}

describe('misuse outside a pool', () =>
  misuseFails(async (name, ...args) => Reflect.get(plain, name)(...args)));

describe.each(layouts)('misuse on $name, $threads threads, $publish', ({ share, options }) => {
  const shared = share(taskModule('misuse'), options);
  misuseFails(async (name, ...args) => (await shared()).run(name, args));

  test.each(starterNames)('%s refuses a function that is not an export', async (starter) => {
    const { tasks } = await shared();
    await expect(tasks.start(starter, 'hidden')).rejects.toMatchObject(coded('NOT_A_TASK', 'hidden'));
    await expect(tasks.start(starter, 'bound')).rejects.toMatchObject(coded('NOT_A_TASK', 'bound echo'));
  });

  test("one call cannot join another's handle", async () => {
    const pool = await shared();
    const handle = await pool.run('forkAndReturnHandle', [], { worker: 0 });
    for (let worker = 0; worker < pool.threads; worker++) {
      await expect(pool.run('forkThenJoinGiven', [handle], { worker })).rejects.toMatchObject(
        coded('INVALID_HANDLE'),
      );
    }
    await expectIdle(pool);
  });
});
