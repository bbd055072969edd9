import { describe, expect, test } from 'vitest';
import { latch } from '../support/latch.mjs';
import { abortable, backends, coded, collect, occupy, range, taskModule } from './setup.js';

const module = taskModule('scheduling');
const total = (pool, counter: string) =>
  pool.stats().workers.reduce((sum, worker) => sum + worker[counter], 0);
const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000, interval: 2 });
const allHaveParked = (pool) =>
  eventually(() => pool.stats().workers.every(({ parks }) => parks > 0)).toBe(true);

describe.each(backends)('stats on $name', ({ open }) => {
  test('follow calls from the queue to their end', async () => {
    const pool = await open(module);
    expect(pool.stats()).toMatchObject({ queued: 0, running: 0, completed: 0, failed: 0, workers: [{}, {}] });
    const release = await occupy(pool);
    const calls = Promise.allSettled([pool.tasks.echo(1), pool.run('fail', ['no'], { worker: 1 })]);
    const abort = abortable(pool, 'echo', [1]);
    expect(pool.stats()).toMatchObject({ queued: 3, running: 2, completed: 0, failed: 0 });
    await abort();
    expect(pool.stats()).toMatchObject({ queued: 2, running: 2, completed: 0, failed: 1 });
    await Promise.all([release(), calls]);
    expect(pool.stats()).toMatchObject({ queued: 0, running: 0, completed: 3, failed: 2 });
    await pool.map('echo', range(100));
    await collect(pool.mapStream('echo', range(10)));
    expect(pool.stats()).toMatchObject({ queued: 0, running: 0, completed: 113, failed: 2 });
  });

  test.each(['lazy', 'eager'])(
    "count each worker's tasks, steals, parks and busy time: %s",
    async (publish) => {
      const pool = await open(module, { publish });
      await pool.run('compute', [20], { worker: 1 });
      expect(pool.stats().workers).toMatchObject([
        { tasks: 0, steals: 0 },
        { tasks: 1, steals: 0 },
      ]);
      expect(pool.stats().workers[1].busyTime).toBeGreaterThanOrEqual(19);
      await pool.run('forkThenBlock', [latch(), 5], { worker: 0 });
      expect(pool.stats().workers[1].steals).toBe(5);
      expect(total(pool, 'tasks')).toBe(7);
      await Promise.all([pool.tasks.fib(20), pool.tasks.spawnMany(100)]);
      expect(total(pool, 'tasks')).toBe(7 + 10_946 + 101);
      await allHaveParked(pool);
    },
  );
});

describe.each(backends)('trace on $name', ({ open }) => {
  test('shows calls, stolen forks, spawns, steals and parks as Chrome trace events', async () => {
    const pool = await open(module, { trace: true });
    await allHaveParked(pool);
    await pool.run('compute', [5], { worker: 0 });
    await pool.run('forkThenBlock', [latch(), 1], { worker: 0 });
    await pool.tasks.spawnMany(1);
    await pool.close();
    const { traceEvents } = pool.trace();
    expect(JSON.parse(JSON.stringify(traceEvents))).toEqual(traceEvents);
    const find = (name: string) => traceEvents.find((event) => event.name === name);
    const [call, fork] = [find('forkThenBlock'), find('tick')];
    expect(find('compute').dur).toBeGreaterThanOrEqual(4990);
    expect(call).toMatchObject({ cat: 'call', ph: 'X', tid: 0, pid: process.pid });
    expect(fork).toMatchObject({ cat: 'fork', ph: 'X', tid: 1 });
    expect(fork.ts).toBeGreaterThanOrEqual(call.ts);
    expect(find('steal')).toMatchObject({ ph: 'i', tid: 1, args: { victim: 0 } });
    expect(find('echo')).toMatchObject({ cat: 'spawn' });
    expect(find('park')).toMatchObject({ ph: 'X' });
  });

  test('has the span of a call as soon as its result has arrived', async () => {
    const pool = await open(module, { threads: 1, trace: true });
    for (let calls = 1; calls <= 100; calls++) {
      await pool.tasks.echo(calls);
      expect(pool.trace().traceEvents.filter(({ cat }) => cat === 'call')).toHaveLength(calls);
    }
  });

  test('keeps the latest events, and may be read while they are written', async () => {
    const pool = await open(module, { threads: 1, trace: true });
    const spawning = pool.tasks.spawnMany(100_000);
    const isWhole = ({ name, ts, dur = 0 }) => typeof name === 'string' && ts >= 0 && dur >= 0;
    for (let read = 0; read < 3; read++) expect(pool.trace().traceEvents.every(isWhole)).toBe(true);
    await spawning;
    await pool.tasks.where();
    await pool.close();
    const tasks = pool.trace().traceEvents.filter(({ cat }) => cat === 'call' || cat === 'spawn');
    expect(tasks.length).toBeLessThan(100_000);
    expect(tasks.at(-1).name).toBe('where');
  });
});

test('trace says how to turn it on', async () => {
  const pool = await backends[0].open(module, { threads: 1 });
  expect(() => pool.trace()).toThrow(expect.objectContaining(coded('INVALID_OPTION', 'trace: true')));
});
