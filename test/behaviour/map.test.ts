import { describe, expect, test } from 'vitest';
import { block, count, latch, latches, raise, reached } from '../support/latch.mjs';
import {
  backends,
  coded,
  collect,
  expectIdle,
  lazyLayouts,
  neverKill,
  occupy,
  range,
  reasonOf,
  taskModule,
} from './setup.js';

const module = taskModule('batches');
const doubled = (length: number) => range(length).map((n) => 2 * n);

const operations = {
  map: (pool, ...args) => pool.map(...args),
  mapStream: (pool, ...args) => collect(pool.mapStream(...args)),
};

describe.each(lazyLayouts)('on $name, $threads threads', ({ share, options }) => {
  const shared = share(module, { ...options, ...neverKill });

  describe.each(Object.entries(operations))('%s', (_, operation) => {
    const map = async (...args: unknown[]) => operation(await shared(), ...args);

    test('gives the results in input order', async () => {
      for (const length of [0, 1, 2, 1023, 1025, 5000]) {
        expect(await map('double', range(length))).toEqual(doubled(length));
      }
    });

    test.each(['doubleLater', 'doubleSomeLater', 'doubleBySpawn', 'doubleUnevenly'])(
      'keeps the order of %s',
      async (name) => {
        expect(await map(name, range(600))).toEqual(doubled(600));
      },
    );

    test('takes any iterable, and items and results of any kind', async () => {
      expect(await map('double', new Set([1, 2]))).toEqual([2, 4]);
      expect(await map('echo', 'ab')).toEqual(['a', 'b']);
      expect(await map('double', new Uint8Array([1, 200]))).toEqual([2, 400]);
      expect(await map('fib', range(13).values())).toEqual([0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144]);
      const mixed = range(300).map((n) => [n, -0, undefined, `${n}`, [n], { n }, null][n % 7]);
      expect(await map('echo', mixed)).toStrictEqual(mixed);
    });

    test('copies each item by itself', async () => {
      const results = await map('rename', range(300).fill({ names: 0 }));
      expect(results).toEqual(range(300).fill({ names: 1 }));
      expect(new Set(results).size).toBe(300);
    });

    test('sends args once per worker, deeply frozen', async () => {
      const args = [{ deep: { list: [] } }];
      expect(await map('list', [1, 2], { args: ['a', 'b'] })).toEqual([
        [1, 'a', 'b'],
        [2, 'a', 'b'],
      ]);
      expect(await map('inspectArgs', [1], { args })).toEqual([[true, true]]);
      expect(Object.isFrozen(args[0])).toBe(false);
      const copies = (await map('isNewCopy', range(3000), { args })).filter(Boolean);
      expect(copies.length).toBeLessThanOrEqual(options.threads);
    });

    test('keeps the args of simultaneous maps apart', async () => {
      const results = await Promise.all(range(30).map((id) => map('list', range(40), { args: [id] })));
      expect(results).toEqual(range(30).map((id) => range(40).map((item) => [item, id])));
    });

    test('runs only on the worker that it names', async () => {
      const worker = options.threads - 1;
      expect(new Set(await map('where', range(500), { worker }))).toEqual(new Set([worker]));
    });

    test('rejects with the error of any item, and leaves nothing behind', async () => {
      for (const at of [0, 777, 1999]) {
        for (const name of ['failAt', 'failLaterAt']) {
          await expect(map(name, range(2000), { args: [at] })).rejects.toThrow(`failed at ${at}`);
        }
        const refused = coded('NOT_COPYABLE', 'refuseAt');
        await expect(map('refuseAt', range(2000), { args: [at] })).rejects.toMatchObject(refused);
        await expect(map('refuseAt', range(2000).with(at, Symbol()))).rejects.toMatchObject(refused);
      }
      await expect(map('list', [1], { args: [() => {}] })).rejects.toMatchObject(
        coded('NOT_COPYABLE', 'list'),
      );
      await expectIdle(await shared());
    });

    if (options.threads > 1) {
      test('cancels the running items at the first error', async () => {
        const { started, stopped } = latches();
        await expect(map('failBesideRunning', [0, 1], { args: [started, stopped] })).rejects.toThrow(
          'first error',
        );
        expect(count(stopped)).toBe(1);
      });
    }

    test('stops when its signal aborts', async () => {
      const { started, stopped } = latches();
      const controller = new AbortController();
      const { signal } = controller;
      const reason = reasonOf(map('pollAt', range(5000), { args: [2500, started, stopped], signal }));
      await reached(started);
      controller.abort('enough');
      expect([await reason, count(stopped)]).toEqual(['enough', 1]);
      await expect(map('double', [], { signal })).rejects.toBe('enough');
      await expectIdle(await shared());
    });

    test('applies a timeout to each item', async () => {
      const args = [1, latch(), latch()];
      await expect(map('pollAt', [1], { args, timeout: 5 })).rejects.toMatchObject(
        coded('TIMEOUT', 'pollAt'),
      );
      expect(await map('double', range(50), { timeout: 60_000 })).toEqual(doubled(50));
    });

    test('refuses what is not iterable, and passes on the error of a source', async () => {
      for (const items of [undefined, null, 3, {}, Promise.resolve([])]) {
        await expect(map('double', items)).rejects.toMatchObject(coded('INVALID_ARGUMENT', 'double'));
      }
      const broken = { [Symbol.iterator]: () => ({ next: () => JSON.parse('{') }) };
      await expect(map('double', broken)).rejects.toThrow(SyntaxError);
    });
  });
});

describe.each(backends)('map on $name', ({ share }) => {
  const shared = share(module);

  test('reports progress that rises to the total', async () => {
    const reports = [];
    await (await shared()).map('doubleUnevenly', range(500), {
      onProgress: (...report) => reports.push(report),
    });
    expect(reports.at(-1)).toEqual([500, 500]);
    expect(reports.every(([done, total], at) => total === 500 && done > (reports[at - 1]?.[0] ?? 0))).toBe(
      true,
    );
  });

  test('reports progress while an item is still running', async () => {
    const { started, release } = latches();
    const options = { args: [0, started, release], onProgress: () => raise(release) };
    expect(await (await shared()).map('holdAt', range(4), options)).toEqual(range(4));
  });

  test('never re-enters an onProgress that uses the pool', async () => {
    const pool = await shared();
    const runs = latch();
    const reports = [];
    function onProgress(done: number) {
      block(runs, 500);
      pool.stats();
      reports.push(done);
    }
    expect(await pool.map('tickAndEcho', range(500), { args: [runs], onProgress })).toEqual(range(500));
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toBe(500);
  });

  test('rejects with the error of onProgress, even from its last report', async () => {
    const pool = await shared();
    for (const length of [1, 5000]) {
      await expect(pool.map('double', range(length), { onProgress: () => JSON.parse('{') })).rejects.toThrow(
        SyntaxError,
      );
    }
    await expectIdle(pool);
  });

  test('starts no item once it has been aborted', async () => {
    const pool = await shared();
    const release = await occupy(pool);
    const runs = latch();
    const controller = new AbortController();
    const mapping = pool.map('tick', range(1000).fill(runs), { signal: controller.signal });
    controller.abort('enough');
    await expect(mapping).rejects.toBe('enough');
    await release();
    await expectIdle(pool);
    expect(count(runs)).toBe(0);
  });

  test('is not affected by later changes to its array', async () => {
    const items = range(5000);
    const mapping = (await shared()).map('double', items);
    items.length = 0;
    expect(await mapping).toEqual(doubled(5000));
  });
});
