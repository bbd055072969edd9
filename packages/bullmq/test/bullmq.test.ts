import { getEventListeners, once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { type ConnectOptions, connect, serve } from '@skua/bullmq';
import { createPool, sharedArray } from '@skua/sab';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { type Child, freePort, redisCommand, startRedis, startServer } from './processes.js';

const coded = (code: string, text = '') => ({ code, message: expect.stringContaining(text) });

if (redisCommand === undefined) {
  const reason = 'neither redis-server nor valkey-server is on PATH';
  if (process.env.SKUA_REQUIRE_ALL === '1')
    throw new Error(`The tests of @skua/bullmq cannot run: ${reason}.`);
  process.stderr.write(`Skipped the tests of @skua/bullmq: ${reason}.\n`);
}

describe.skipIf(redisCommand === undefined)('@skua/bullmq', () => {
  const connection = { host: '127.0.0.1', port: 0 };
  let server: Child;
  let redis: Redis;
  let pool: Awaited<ReturnType<typeof createPool>>;
  let queues = 0;

  beforeAll(async () => {
    connection.port = await freePort();
    server = await startRedis(connection.port);
    redis = new Redis(connection);
    pool = await createPool(new URL('./tasks.mjs', import.meta.url), { threads: 1 });
  });

  afterAll(async () => {
    redis?.disconnect();
    await pool?.close({ force: true });
    await server?.kill();
  });

  /** A client of a new queue, which nobody serves until `start`. */
  async function unserved(options: Partial<ConnectOptions> = {}) {
    const name = `queue${queues++}`;
    const remote = await connect<typeof import('./tasks.mjs')>(name, { connection, ...options });
    const queue = new Queue(name, { connection });
    onTestFinished(() => queue.close());
    onTestFinished(() => remote.close({ force: true }));
    const start = async () => {
      const worker = await serve(pool, name, { connection });
      onTestFinished(() => worker.close(true));
      return worker;
    };
    const jobKeys = async () => (await redis.keys(`bull:${name}:*`)).filter((key) => /-\d+$/.test(key));
    const machine = async (extra: object = {}) => {
      const child = await startServer(name, {
        connection,
        concurrency: 1,
        lockDuration: 1000,
        stalledInterval: 250,
        maxStalledCount: 5,
        ...extra,
      });
      onTestFinished(() => child.kill());
      return child;
    };
    return { name, remote, queue, start, jobKeys, machine };
  }

  async function served(options?: Partial<ConnectOptions>) {
    const setting = await unserved(options);
    await setting.start();
    return setting;
  }

  const poll = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 10 });

  test('values arrive as they would from a local pool', async () => {
    const { remote } = await served();
    const value: Record<string, unknown> = {
      zero: -0,
      big: 2n ** 70n,
      map: new Map([[1, new Date(5)]]),
      bytes: Buffer.alloc(70_000, 7),
      text: '\ud800',
    };
    value.self = value;
    expect(await remote.run('echo', [value])).toStrictEqual(value);
    expect(await remote.tasks.echo(undefined)).toBeUndefined();
  });

  test('whatever a task throws rejects its call', async () => {
    const { remote } = await served();
    const error = Object.assign(new TypeError('wrong', { cause: 7 }), { code: 'E_MINE' });
    const arrived = await remote.tasks.raise(error).catch((thrown) => thrown);
    expect(arrived).toBeInstanceOf(TypeError);
    expect(arrived).toMatchObject({ message: 'wrong', stack: error.stack, cause: 7, code: 'E_MINE' });
    await expect(remote.tasks.raise(null)).rejects.toBeNull();
    await expect(remote.run('missing', [])).rejects.toMatchObject(coded('ERR_SKUA_UNKNOWN_TASK', 'missing'));
    await expect(remote.run('never', [], { timeout: 10 })).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test('shared memory is refused in both directions, and dropped from an error', async () => {
    const { remote } = await served();
    const refusal = coded('ERR_SKUA_NOT_COPYABLE', 'Shared memory cannot be sent to another machine');
    await expect(remote.tasks.echo({ view: sharedArray(Uint8Array, 1) })).rejects.toMatchObject(refusal);
    await expect(remote.map('echo', [1, new SharedArrayBuffer(1)])).rejects.toMatchObject(refusal);
    await expect(remote.tasks.share()).rejects.toMatchObject(refusal);
    expect({ ...(await remote.tasks.raiseWithSharedField().catch((error) => error)) }).toEqual({
      code: 'FAR',
    });
  });

  test('map keeps order and reports progress', async () => {
    const { remote } = await served();
    const items = Array.from({ length: 1000 }, (_, i) => i);
    const progress: number[][] = [];
    const results = await remote.map('scale', items, {
      args: [3],
      onProgress: (...counts) => progress.push(counts),
    });
    expect(results).toEqual(items.map((item) => item * 3));
    expect(progress.length).toBeGreaterThan(1);
    expect(progress.at(-1)).toEqual([1000, 1000]);
    expect(await remote.map('echo', [[1], [[2]]])).toEqual([[1], [[2]]]);
    expect(await remote.map('echo', [])).toEqual([]);
  });

  test("a map's first error withdraws its other jobs", async () => {
    const { remote, start, jobKeys } = await unserved({ batchSize: 1 });
    const worker = await start();
    worker.once('failed', () => worker.pause(true));
    await expect(remote.map('failOn', new Array(50).keys(), { args: [0] })).rejects.toThrow('bad item 0');
    await poll(jobKeys).toEqual([]);
  });

  test('retries are up to BullMQ, and the last error is the one that arrives', async () => {
    const { remote } = await served({ defaultJobOptions: { attempts: 3 } });
    expect(await remote.tasks.succeedOnAttempt('third', 3)).toBe(3);
    await expect(remote.tasks.succeedOnAttempt('fourth', 4)).rejects.toThrow('attempt 3');
  });

  test('neither finished jobs nor their results stay in Redis', async () => {
    const { name, remote, jobKeys } = await served();
    const text = 'x'.repeat(100_000);
    await Promise.allSettled(
      Array.from({ length: 20 }, (_, i) => remote.run(i % 2 ? 'echo' : 'raise', [text])),
    );
    await remote.close();
    expect(await jobKeys()).toEqual([]);
    expect(JSON.stringify(await redis.xrange(`bull:${name}:events`, '-', '+')).length).toBeLessThan(
      text.length,
    );
  });

  test('higher priorities start first', async () => {
    const { remote, queue, start } = await unserved();
    const calls = (['low', 'normal', 'high'] as const).map((priority) =>
      remote.run('place', ['by priority'], { priority }),
    );
    await poll(() => queue.count()).toBe(3);
    await start();
    expect(await Promise.all(calls)).toEqual([3, 2, 1]);
  });

  test('an abort rejects with its reason and withdraws the job', async () => {
    const { remote, jobKeys } = await unserved();
    const controller = new AbortController();
    const call = () => remote.run('echo', [1], { signal: controller.signal }).catch((reason) => reason);
    const queued = call();
    await poll(jobKeys).toHaveLength(1);
    const stillAdding = call();
    controller.abort('enough');
    expect(await Promise.all([queued, stillAdding, call()])).toEqual(['enough', 'enough', 'enough']);
    await remote.close();
    expect(await jobKeys()).toEqual([]);
  });

  test('many calls and maps share a signal with no warning, and leave no listener', async () => {
    const { remote } = await served();
    const warn = vi.spyOn(process, 'emitWarning');
    onTestFinished(() => warn.mockRestore());
    const { signal } = new AbortController();
    const items = Array.from({ length: 12 }, (_, i) => i);
    await Promise.all(items.map((item) => remote.run('echo', [item], { signal })));
    await Promise.all(items.map((item) => remote.map('echo', [item], { signal })));
    expect([warn.mock.calls, getEventListeners(signal, 'abort')]).toEqual([[], []]);
  });

  test('a call whose job is deleted rejects', async () => {
    const { remote, queue } = await unserved();
    const call = remote.tasks.echo(1).catch((error) => error);
    await poll(() => queue.count()).toBe(1);
    await queue.obliterate();
    expect(await call).toMatchObject(coded('ERR_SKUA_REMOTE', "'echo' was removed"));
  });

  test('close waits for calls, up to its timeout', async () => {
    const patient = await unserved();
    const call = patient.remote.tasks.echo(1);
    const closed = patient.remote.close();
    await expect(patient.remote.tasks.echo(2)).rejects.toMatchObject(coded('ERR_SKUA_CLOSED'));
    await patient.start();
    expect(await call).toBe(1);
    await closed;

    const { remote } = await unserved();
    const stranded = remote.tasks.echo(1).catch((error) => error);
    await remote.close({ timeout: 10 });
    expect(await stranded).toMatchObject(coded('ERR_SKUA_CLOSED'));
  });

  test('a forced close ends although Redis has gone', async () => {
    const port = await freePort();
    const doomed = await startRedis(port);
    onTestFinished(() => doomed.kill());
    const errors: Error[] = [];
    const remote = await connect('lost', {
      connection: { ...connection, port },
      onError: (error) => errors.push(error),
    });
    await doomed.kill();
    await poll(() => errors.length).toBeGreaterThan(0);
    const call = remote.run('echo', [1]).catch((error) => error);
    await remote.close({ force: true });
    expect(await call).toMatchObject(coded('ERR_SKUA_CLOSED'));
  });

  test('a job from elsewhere fails without harming the rest', async () => {
    const { remote, queue } = await served();
    const { id } = await queue.add('echo', { args: [1] });
    expect(await remote.tasks.echo(1)).toBe(1);
    expect((await queue.getJob(id!))?.failedReason).toContain('not a call');
  });

  test('bad input gets a coded error', async () => {
    const { remote } = await unserved();
    for (const options of [{ worker: 0 }, { priority: 'urgent' }, { timeout: -1 }, { signal: {} }]) {
      await expect(remote.run('echo', [], options)).rejects.toMatchObject(
        coded('ERR_SKUA_INVALID_OPTION', Object.keys(options)[0]),
      );
    }
    await expect(remote.run('echo', 1)).rejects.toMatchObject(coded('ERR_SKUA_INVALID_ARGUMENT'));
    await expect(remote.tasks.echo(() => {})).rejects.toMatchObject(coded('ERR_SKUA_NOT_COPYABLE', "'echo'"));
    await expect(connect('a:b', { connection })).rejects.toMatchObject(coded('ERR_SKUA_INVALID_ARGUMENT'));
    await expect(connect('a', { connection, batchSize: 0 })).rejects.toMatchObject(
      coded('ERR_SKUA_INVALID_OPTION'),
    );
    await expect(serve(pool, 'a', {})).rejects.toMatchObject(coded('ERR_SKUA_INVALID_OPTION', 'connection'));
  });

  test('a server that is not Redis is an error, not a wait', async () => {
    const impostor = createServer((socket) => socket.once('data', () => socket.resetAndDestroy())).listen(
      0,
      '127.0.0.1',
    );
    onTestFinished(() => void impostor.close());
    await once(impostor, 'listening');
    const options = { connection: { ...connection, port: (impostor.address() as AddressInfo).port } };
    await expect(connect('a', options)).rejects.toMatchObject(coded('ERR_SKUA_REMOTE', 'Cannot reach'));
    await expect(serve(pool, 'a', options)).rejects.toMatchObject(coded('ERR_SKUA_REMOTE', 'Cannot reach'));
  });

  test('calls spread over two processes, and one killed mid-job loses none', async () => {
    const { remote, machine } = await unserved();
    const doomed = await machine();
    const held = remote.tasks.holdIn(doomed.pid);
    await doomed.printed('started');
    const survivor = await machine();
    // The first process is busy, so these go to the second, with all their forks.
    expect(await remote.tasks.leaves(8)).toEqual(new Array(256).fill(survivor.pid));
    await doomed.kill();
    expect(await held).toBe(survivor.pid);
  });

  test('a job that BullMQ gives up on rejects its call', async () => {
    const { remote, machine } = await unserved();
    const doomed = await machine({ maxStalledCount: 0 });
    const held = remote.tasks.holdIn(doomed.pid).catch((error) => error);
    await doomed.printed('started');
    await doomed.kill();
    await machine({ maxStalledCount: 0 });
    expect(await held).toMatchObject(coded('ERR_SKUA_REMOTE', 'stalled'));
  });
});
