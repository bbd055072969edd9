import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { sharedArray } from '@skua/core';
import { describe, expect, test } from 'vitest';
import { count, latch, latches, reached } from '../support/latch.mjs';
import { backends, coded, isPending, lazyLayouts, occupy, range, taskModule } from './setup.js';

const module = taskModule('calls');

describe.each(lazyLayouts)('calls on $name, $threads threads', ({ name, share, options }) => {
  const shared = share(module, options);

  test('the pool knows its backend and size', async () => {
    expect(await shared()).toMatchObject({ backend: name, threads: options.threads });
  });

  test('run and tasks pass any number of arguments', async () => {
    const pool = await shared();
    for (let length = 0; length <= 20; length++) {
      expect(await pool.run('list', range(length))).toEqual(range(length));
      expect(await pool.tasks.list(...range(length).map(String))).toEqual(range(length).map(String));
    }
    expect(await pool.tasks.list(undefined, null, undefined)).toStrictEqual([undefined, null, undefined]);
  });

  test('a task may be async, or return a promise or a thenable', async () => {
    const { tasks } = await shared();
    const path = fileURLToPath(module);
    expect(await tasks.fileSize(path)).toBe(statSync(path).size);
    expect(await tasks.promised('later')).toBe('later');
    expect(await tasks.thenable(3)).toBe(3);
  });

  test('any exported function is a task, whatever its name', async () => {
    const { tasks } = await shared();
    expect(await tasks.default()).toBe('the default export');
    expect(await tasks.toString()).toBe('a task');
    expect(await Promise.resolve(tasks)).toBe(tasks);
  });

  test('each call of a burst runs once and gets its own result', async () => {
    const pool = await shared();
    const indexes = range(5000);
    const runs = sharedArray(Int32Array, indexes.length);
    expect(await Promise.all(indexes.map((index) => pool.tasks.countRun(index, runs)))).toEqual(indexes);
    expect(new Set(runs)).toEqual(new Set([1]));
  });

  test('a call that names a worker runs there', async () => {
    const pool = await shared();
    const workers = range(300).map((index) => index % pool.threads);
    expect(await Promise.all(workers.map((worker) => pool.run('where', [], { worker })))).toEqual(workers);
  });

  test('broadcast runs once on every worker', async () => {
    const pool = await shared();
    const runs = latch();
    expect(await pool.broadcast('where', [])).toEqual(range(pool.threads));
    expect(new Set(await pool.broadcast('thread', [])).size).toBe(pool.threads);
    await pool.broadcast('tick', [runs]);
    expect(count(runs)).toBe(pool.threads);
    await expect(pool.broadcast('fail', ['everywhere'])).rejects.toThrow('everywhere');
  });

  test("one call does not inherit another's AsyncLocalStorage in the worker", async () => {
    const { tasks } = await shared();
    const results = await Promise.all(range(6).map((index) => tasks.inOwnContext(index)));
    expect(results).toEqual(range(6).map((index) => [undefined, index]));
  });
});

describe.each(backends)('calls on $name', ({ share, open }) => {
  const shared = share(module);

  test('a call that names a busy worker waits for it, and holds up no other', async () => {
    const pool = await shared();
    const release = await occupy(pool, [0]);
    const pinned = pool.run('where', [], { worker: 0 });
    const everywhere = pool.broadcast('where', []);
    expect(await pool.tasks.where()).toBe(1);
    expect([await isPending(pinned), await isPending(everywhere)]).toEqual([true, true]);
    await release();
    expect([await pinned, await everywhere]).toEqual([0, [0, 1]]);
  });

  test.each(['missing', 'notATask', 'constructor', '__proto__', 'skua:forRange', '', undefined, 7])(
    'there is no task %j',
    async (name) => {
      const pool = await shared();
      const unknown = coded('UNKNOWN_TASK', 'echo');
      await expect(pool.run(name, [])).rejects.toMatchObject(unknown);
      await expect(pool.map(name, [])).rejects.toMatchObject(unknown);
      await expect(pool.broadcast(name, [])).rejects.toMatchObject(unknown);
      await expect(pool.mapStream(name, []).next()).rejects.toMatchObject(unknown);
      await expect(pool.iterate(name, []).next()).rejects.toMatchObject(unknown);
    },
  );

  test('a mistyped method of tasks rejects with its name', async () => {
    const { tasks } = await shared();
    await expect(tasks.ecko(1)).rejects.toMatchObject(coded('UNKNOWN_TASK', 'ecko'));
  });

  test.each([5, 'text', null, { length: 0 }])('%j is not an argument list', async (args) => {
    const pool = await shared();
    const invalid = coded('INVALID_ARGUMENT', 'echo');
    await expect(pool.run('echo', args)).rejects.toMatchObject(invalid);
    await expect(pool.broadcast('echo', args)).rejects.toMatchObject(invalid);
    await expect(pool.iterate('echo', args).next()).rejects.toMatchObject(invalid);
  });

  test('running a generator points to iterate', async () => {
    const pool = await shared();
    await expect(pool.run('letters', [])).rejects.toMatchObject(coded('INVALID_ARGUMENT', 'iterate'));
    await expect(pool.map('letters', [1])).rejects.toMatchObject(coded('INVALID_ARGUMENT', 'iterate'));
  });

  test('a getter in an argument may itself make a call', async () => {
    const { tasks } = await shared();
    let inner: Promise<unknown>;
    const outer = {
      before: 'x'.repeat(100),
      get value() {
        inner ??= tasks.echo({ inner: [1, 2, 3] });
        return 1;
      },
      after: [4],
    };
    expect(await tasks.echo(outer)).toEqual({ ...outer });
    expect(await inner).toEqual({ inner: [1, 2, 3] });
  });

  test('two pools keep their calls apart', async () => {
    const [first, second] = [await shared(), await open(module, { threads: 1 })];
    const { started, release } = latches();
    second.tasks.hold(started, release).catch(() => {});
    await reached(started);
    await second.close({ force: true });
    expect(await first.map('echo', range(100))).toEqual(range(100));
  });
});
