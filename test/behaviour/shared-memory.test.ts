import { sharedArray } from '@skua/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { submissions } from './routes.js';
import { backends, coded, range, taskModule } from './setup.js';
import { outline } from './tasks/routes.mjs';

const holding = (view) => new Map([['deep', [{ view }]]]);

class Samples extends Float32Array {}
const VIEW_TYPES = [
  ...[Uint8Array, Uint8ClampedArray, Int8Array, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView, Buffer, Samples],
  ...('Float16Array' in globalThis ? [globalThis.Float16Array] : []),
];

/** Up to ten numbers and views. Some of the views have a buffer in common. */
const numbersAndViews = fc
  .array(
    fc.oneof(
      fc.double(),
      fc.record({
        Type: fc.constantFrom(...VIEW_TYPES),
        buffer: fc.nat(15),
        offset: fc.nat(4),
        length: fc.nat(4),
      }),
    ),
    { maxLength: 10 },
  )
  .map((plans) => {
    const buffers = range(16).map(() => new SharedArrayBuffer(64));
    return plans.map((plan) => {
      if (typeof plan === 'number') return plan;
      const place = [buffers[plan.buffer], 8 * plan.offset, plan.length];
      return plan.Type === Buffer ? Buffer.from(...place) : new plan.Type(...place);
    });
  });

describe('sharedArray', () => {
  test('takes a length, an array, a typed array or an iterable', () => {
    expect(sharedArray(Float64Array, 3).buffer).toBeInstanceOf(SharedArrayBuffer);
    expect([...sharedArray(Float64Array, 2)]).toEqual([0, 0]);
    expect([...sharedArray(Uint8Array, 0)]).toEqual([]);
    expect([...sharedArray(BigInt64Array, [1n, -2n])]).toEqual([1n, -2n]);
    expect([...sharedArray(Int16Array, new Float32Array([1, 2]))]).toEqual([1, 2]);
    expect([...sharedArray(Int32Array, new Set([3, 4]))]).toEqual([3, 4]);
  });

  test.each([
    [Array, 1],
    [undefined, 1],
    [Int32Array, -1],
    [Int32Array, 1.5],
    [Int32Array, undefined],
    [Int32Array, {}],
  ])('refuses %o with %o', (Type, source) => {
    expect(() => sharedArray(Type, source)).toThrow(expect.objectContaining(coded('INVALID_ARGUMENT')));
  });
});

describe.each(backends)('shared memory on $name', ({ share }) => {
  const shared = share(taskModule('routes'));

  test('a view of any kind, at any depth, keeps its place in its buffer', async () => {
    const { tasks } = await shared();
    const buffer = new SharedArrayBuffer(8);
    await tasks.writeAt(holding(new Uint8Array(buffer, 2, 2)), 1, 7);
    await tasks.writeAt(holding(Buffer.from(buffer, 6)), 0, 9);
    (await tasks.echo(new DataView(buffer, 1))).setUint8(0, 5);
    new Uint8Array(await tasks.echo(buffer))[0] = 4;
    expect([...new Uint8Array(buffer)]).toEqual([4, 5, 0, 7, 0, 0, 9, 0]);
  });

  test('any list of numbers and views arrives as it was, and each view comes back', async () => {
    const pool = await shared();
    const arrives = async (values) => {
      // The worker goes first, so its marks must show through here.
      const arrived = await pool.run('outline', values);
      expect(arrived).toEqual(outline(...values));
      for (const value of values) expect(outline(await pool.tasks.echo(value))).toEqual(outline(value));
    };
    await fc.assert(fc.asyncProperty(numbersAndViews, arrives), { seed: 1, numRuns: 200 });
  });

  test('a view that is passed twice arrives as one', async () => {
    const view = sharedArray(Int32Array, 1);
    const [first, second] = await (await shared()).tasks.list(view, view);
    expect(first).toBe(second);
  });

  test('a view on a growable buffer still follows it', async () => {
    const growable = new SharedArrayBuffer(4, { maxByteLength: 64 });
    const view = await (await shared()).tasks.echo(new Uint8Array(growable));
    growable.grow(64);
    expect(view.length).toBe(64);
  });

  test('a view that starts past 2 GiB keeps its place', async () => {
    const view = new Int32Array(new SharedArrayBuffer(2 ** 31 + 8), 2 ** 31, 2);
    expect(outline(await (await shared()).tasks.echo(view))).toEqual(outline(view));
  });

  test('growable buffers and WebAssembly memories stay shared', async () => {
    const { tasks } = await shared();
    const growable = new SharedArrayBuffer(4, { maxByteLength: 64 });
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 2, shared: true });
    for (const [index, grow] of [
      [0, () => {}],
      [1, () => [growable.grow(64), memory.grow(1)]],
    ]) {
      grow();
      for (const view of [new Uint8Array(growable), new Uint8Array(memory.buffer)]) {
        await tasks.writeAt(holding(view), view.length - 1, index + 1);
        expect(view.at(-1)).toBe(index + 1);
      }
    }
  });

  test.each(Object.entries(submissions))(
    'memory that a worker made stays shared by %s',
    async (_, submit) => {
      const pool = await shared();
      const { view } = await submit(pool, 'makeShared', 5);
      for (const worker of [0, 1])
        await pool.run('writeAt', [holding(view), worker, 10 + worker], { worker });
      (await submit(pool, 'echo', view))[0]++;
      expect([...view]).toEqual([11, 11]);
    },
  );

  test("the caller's writes reach the memory of a worker", async () => {
    const pool = await shared();
    const views = await pool.broadcast('ownMemory', []);
    for (const [worker, view] of views.entries()) view[0] = 20 + worker;
    expect(await pool.broadcast('readOwnMemory', [])).toEqual([20, 21]);
  });

  test('memory made by a stolen fork or spawn reaches the caller and the other worker', async () => {
    const pool = await shared();
    for (const route of ['stolen fork', 'stolen spawn']) {
      const { view } = await pool.tasks.via(route, 'makeShared', 3);
      await pool.broadcast('writeAt', [holding(view), 1, 4]);
      expect([...view]).toEqual([3, 4]);
    }
  });

  test('calls with a fresh buffer each write to their own', async () => {
    const { tasks } = await shared();
    const views = range(500).map(() => sharedArray(Int32Array, 1));
    await Promise.all(views.map((view, index) => tasks.writeAt(holding(view), 0, index)));
    expect(views.map(([value]) => value)).toEqual(range(500));
  });

  test('floods of pending calls keep their buffers, one flood after another', async () => {
    const { tasks } = await shared();
    for (const value of [1, 2]) {
      const views = range(200).map(() => sharedArray(Int32Array, 350));
      const writes = views.flatMap((view) => range(350).map((at) => tasks.writeAt(holding(view), at, value)));
      await Promise.all(writes);
      expect(new Set(views.flatMap((view) => [...view]))).toEqual(new Set([value]));
    }
  });

  test('the items and args of a map stay shared', async () => {
    const pool = await shared();
    const views = range(100).map(() => sharedArray(Int32Array, 1));
    await pool.map('writeAt', views.map(holding), { args: [0, 8] });
    expect(views.every(([value]) => value === 8)).toBe(true);
    const [[, argument]] = await pool.map('list', [0], { args: [views[0]] });
    argument[0] = 9;
    expect(views[0][0]).toBe(9);
  });
});
