import { AsyncLocalStorage } from 'node:async_hooks';
import { describe, expect, test } from 'vitest';
import { backends, range, taskModule } from './setup.js';

describe.each(backends)("the caller's AsyncLocalStorage on $name", ({ share }) => {
  const shared = share(taskModule('calls'));
  const storage = new AsyncLocalStorage();
  const store = () => storage.getStore();

  /** Runs `use` in several contexts at once. It gives the stores that it saw. */
  async function expectIntact(use: (pool) => Promise<unknown[]>) {
    const pool = await shared();
    const seen = await Promise.all(range(4).map((id) => storage.run(id, use, pool)));
    expect(seen.map((stores) => [...new Set(stores)])).toEqual([[0], [1], [2], [3]]);
  }

  test('is intact when a call settles', () =>
    expectIntact((pool) =>
      Promise.all([
        pool.tasks.echo(1).then(store),
        pool.tasks.fail('no').catch(store),
        pool.broadcast('echo', [1]).then(store),
      ]),
    ));

  test('is intact in onProgress', () =>
    expectIntact(async (pool) => {
      const seen = [];
      await pool.map('echo', range(50), { onProgress: () => seen.push(store()) });
      return seen;
    }));

  test('is intact in the consumer of a generator', () =>
    expectIntact(async (pool) => {
      const seen = [];
      for await (const _ of pool.iterate('letters', [])) seen.push(store());
      return seen;
    }));

  test("is intact in a stream's source and consumer", () =>
    expectIntact(async (pool) => {
      const seen = [];
      function* source() {
        for (const item of range(30)) yield seen.push(store()) + item;
      }
      for await (const _ of pool.mapStream('echo', source(), { window: 2 })) seen.push(store());
      return seen;
    }));
});
