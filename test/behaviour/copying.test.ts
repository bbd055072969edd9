import { createSecretKey } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { places, submissions } from './routes.js';
import { backends, coded, expectIdle, occupy, taskModule } from './setup.js';

const cycle: { self?: unknown } = {};
cycle.self = cycle;

const VALUES = [
  -0,
  -(2 ** 31),
  2 ** 31,
  Number.NaN,
  2 ** 53,
  1n << 70n,
  undefined,
  null,
  true,
  '\ud800 lone',
  'long 日本語 '.repeat(5000),
  // biome-ignore lint/suspicious/noSparseArray: holes must survive
  [1, , 3],
  cycle,
  new Map([[{ key: 1 }, new Set([new Date(5), /a/gi])]]),
  JSON.parse('{"__proto__": {"own": true}}'),
  new Float64Array([1.5, -0]),
];

async function expectFaithful(echo: (value: unknown) => Promise<unknown>) {
  for (const value of VALUES) expect(await echo(value)).toStrictEqual(structuredClone(value));
  const [buffer, view, blob, key] = await echo([
    Buffer.from('bytes'),
    new Uint8Array(100).fill(7).subarray(10, 12),
    new Blob(['whole']),
    createSecretKey(Buffer.from('secret')),
  ]);
  expect(buffer).toStrictEqual(Buffer.from('bytes'));
  expect([...new Uint8Array(view.buffer)]).toEqual([7, 7]);
  expect([await blob.text(), String(key.export())]).toEqual(['whole', 'secret']);
}

describe.each(places)('values between tasks $place', ({ routes, prepare }) => {
  const call = prepare();

  describe.each(routes)('by %s', (route) => {
    test('arrive as structuredClone would deliver them', () =>
      expectFaithful((value) => call('via', route, 'echo', value)));

    test('are copies without methods', async () => {
      expect(await call('changeResult', route)).toBe('original');
      expect(await call('passPoint', route)).toEqual([false, false]);
    });

    if (!route.startsWith('parallel')) {
      test('are copied when the child is made', async () => {
        expect(await call('changeArgument', route)).toEqual(['original', 'changed by the parent']);
      });
    }

    test('stay shared if they are views on shared memory', async () => {
      expect(await call('shareWithChild', route)).toEqual([1, 2]);
    });

    test('are refused if they cannot be copied', async () => {
      for (const kind of ['Function', 'Symbol']) {
        const refused = coded('NOT_COPYABLE', "of task '");
        await expect(call(`pass${kind}`, route)).rejects.toMatchObject(refused);
        await expect(call('via', route, `make${kind}`)).rejects.toMatchObject(refused);
      }
    });
  });
});

describe.each(backends)('values of calls on $name', ({ open, share }) => {
  const shared = share(taskModule('routes'));

  describe.each(Object.entries(submissions))('by %s', (_, submit) => {
    test('arrive as structuredClone would deliver them', async () => {
      const pool = await shared();
      await expectFaithful((value) => submit(pool, 'echo', value));
    });

    test('are refused, by name, if they cannot be copied', async () => {
      const pool = await shared();
      const refused = (text: string) => coded('NOT_COPYABLE', text);
      await expect(submit(pool, 'echo', [() => {}])).rejects.toMatchObject(
        refused("arguments of task 'echo'"),
      );
      await expect(submit(pool, 'makeFunction')).rejects.toMatchObject(
        refused("result of task 'makeFunction'"),
      );
      await expectIdle(pool);
    });
  });

  test('keep integers and other numbers apart, in any position', async () => {
    const pool = await shared();
    const numbers = [1, -0, 2 ** 31 - 1, 0.5, -(2 ** 31), Number.NaN, 2 ** 31, 0, -1.5, 7];
    for (let end = 0; end <= numbers.length; end++) {
      for (const list of [numbers.slice(0, end), numbers.slice(end)])
        expect(await pool.run('list', list)).toStrictEqual(list);
    }
  });

  test('keep their keys when two pools have met the same records in different orders', async () => {
    const pools = [await shared(), await open(taskModule('routes'))];
    const records = ['ash', 'birch', 'cedar'].map((key, i) => ({ [key]: i, [`${key} too`]: { key } }));
    const send = async (pool, record) => {
      const calls = Array.from({ length: 100 }, () => pool.run('echo', [record]));
      expect(await Promise.all(calls)).toStrictEqual(new Array(100).fill(record));
    };
    for (const record of records) await send(pools[0], record);
    for (const record of records.toReversed()) await Promise.all(pools.map((pool) => send(pool, record)));
  });

  test('are copied when the call is made', async () => {
    const pool = await shared();
    const release = await occupy(pool);
    const value = { bytes: new Uint8Array(2 ** 20) };
    const calls = [
      pool.tasks.echo(value),
      pool.map('echo', [value]).then(([result]) => result),
      pool.map('list', [0], { args: [value] }).then(([[, result]]) => result),
      pool.broadcast('echo', [value]).then(([result]) => result),
    ];
    value.bytes.fill(1);
    await release();
    for (const { bytes } of await Promise.all(calls)) expect(bytes.includes(1)).toBe(false);
  });
});
