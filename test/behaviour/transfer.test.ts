import { once } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { transfer } from '@skua/core';
import { describe, expect, test } from 'vitest';
import { submissions } from './routes.js';
import { backends, coded, collect, expectIdle, occupy, range, taskModule } from './setup.js';

const moved = (bytes: Uint8Array) => transfer(bytes, [bytes.buffer]);
const summary = (bytes: Uint8Array) => [bytes.length, bytes[0], bytes.at(-1)];
const { broadcast: _, ...single } = submissions;

describe.each(backends)('transfer on $name', ({ share }) => {
  const shared = share(taskModule('transfer'), { threads: 1 });

  describe.each([16, 2 ** 20])('of %i bytes', (length) => {
    test.each(Object.entries(single))('moves an argument of %s there and back', async (_, submit) => {
      const bytes = new Uint8Array(length);
      const result = await submit(await shared(), 'returnMoved', moved(bytes));
      expect([bytes.length, summary(result)]).toEqual([0, [length, 9, 9]]);
    });

    test.each(Object.entries(single))('moves a result of %s', async (_, submit) => {
      const pool = await shared();
      for (const name of ['giveBytes', 'giveBytesLater']) {
        expect(summary((await submit(pool, name, length)).bytes)).toEqual([length, 3, 3]);
        expect(await pool.tasks.lengthLeft()).toBe(0);
      }
    });

    test.each(['map', 'mapStream'])(
      'keeps the order of a %s in which only some items move',
      async (operation) => {
        const pool = await shared();
        const items = range(40).map((index) =>
          index % 7 < 2 ? moved(new Uint8Array(length).fill(index)) : [index],
        );
        const results = await collect(await pool[operation]('returnIfBytes', items));
        expect(results.map((result) => result.at(-1))).toEqual(range(40));
        expect(items.filter((item) => item.length === 0)).toHaveLength(12);
      },
    );

    test('moves what a generator yields', async () => {
      const pool = await shared();
      const [{ bytes }] = await collect(pool.iterate('yieldBytes', [length]));
      expect([summary(bytes), await pool.tasks.lengthLeft()]).toEqual([[length, 3, 3], 0]);
    });

    test('takes the buffer when the call is made', async () => {
      const pool = await shared();
      const release = await occupy(pool);
      const bytes = new Uint8Array(length).fill(1);
      const call = pool.tasks.list('first', moved(bytes));
      expect(bytes.length).toBe(0);
      await release();
      expect(summary((await call)[1])).toEqual([length, 1, 1]);
    });

    test('leaves the buffer with a call that is refused', async () => {
      const pool = await shared();
      const bytes = new Uint8Array(length);
      await expect(pool.run('echo', [moved(bytes)], { signal: AbortSignal.abort() })).rejects.toThrow();
      await expect(pool.tasks.list(moved(bytes), () => {})).rejects.toMatchObject(coded('NOT_COPYABLE'));
      expect(bytes.length).toBe(length);
    });

    test('refuses a buffer that has moved already', async () => {
      const pool = await shared();
      const bytes = new Uint8Array(length);
      await pool.tasks.echo(moved(bytes));
      await expect(pool.tasks.echo(moved(bytes))).rejects.toMatchObject(coded('NOT_COPYABLE', 'echo'));
      await expectIdle(pool);
    });
  });

  test('moves ports both ways', async () => {
    const { tasks } = await shared();
    const { port1, port2 } = new MessageChannel();
    port1.postMessage('ping');
    const [[reply]] = await Promise.all([
      once(port1, 'message'),
      tasks.answer(transfer({ port: port2 }, [port2])),
    ]);
    expect(reply).toBe('ping pong');
    const port = await tasks.givePort();
    expect(await once(port, 'message')).toEqual(['from the worker']);
    port.close();
  });

  test('a port that is not listed is refused', async () => {
    const { tasks } = await shared();
    const { port1 } = new MessageChannel();
    await expect(tasks.echo(port1)).rejects.toMatchObject(coded('NOT_COPYABLE', 'transfer'));
    port1.close();
  });

  test("never takes Node's pool of small Buffers", async () => {
    const { tasks } = await shared();
    const [small, neighbour] = [Buffer.from('small'), Buffer.from('neighbour')];
    await tasks.echo(moved(small)).catch((error) => expect(error).toMatchObject(coded('NOT_COPYABLE')));
    expect(String(neighbour)).toBe('neighbour');
  });
});

test.each([
  [1, []],
  [{}, undefined],
  [{}, [new Uint8Array(1)]],
  [{}, [new SharedArrayBuffer(1)]],
])('transfer refuses %o with the list %o', (value, list) => {
  expect(() => transfer(value, list)).toThrow(expect.objectContaining(coded('INVALID_ARGUMENT', 'transfer')));
});
