import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createPool, isSkuaError, type Pool, type SkuaErrorCode, transfer } from 'skua';
import type * as mutex from 'skua/mutex';
import type * as native from 'skua/native';
import { expectTypeOf } from 'vitest';
import type * as tasks from './tasks.js';

const url = new URL('./tasks.js', import.meta.url);
await using pool = await createPool<typeof tasks>(url, { threads: 2, maxQueue: undefined, publish: 'eager' });

// Every backend has the same interface.
expectTypeOf(pool).toEqualTypeOf<Pool<typeof tasks>>();
expectTypeOf<typeof mutex.createPool>().toEqualTypeOf<typeof createPool>();
expectTypeOf<typeof native.createPool>().toEqualTypeOf<typeof createPool>();

// Names, arguments and results come from the task module.
expectTypeOf(pool.tasks.square(2)).toEqualTypeOf<Promise<number>>();
expectTypeOf(pool.tasks.nothing()).toEqualTypeOf<Promise<void>>();
expectTypeOf(pool.run('pad', ['a'])).toEqualTypeOf<Promise<string>>();
expectTypeOf(pool.run('sum', [1, 2, 3] as const, { priority: 'high' })).toEqualTypeOf<Promise<number>>();
expectTypeOf(pool.tasks.maybeLater(1)).toEqualTypeOf<Promise<number>>();
expectTypeOf(pool.broadcast('square', [2])).toEqualTypeOf<Promise<number[]>>();
// @ts-expect-error: no such task
pool.tasks.cube(2);
// @ts-expect-error: no such task
pool.run('cube', [2]);
// @ts-expect-error: not a function
pool.run('notATask', []);
// @ts-expect-error: a class is not a task
pool.run('Account', []);
// @ts-expect-error: wrong argument
pool.tasks.square('2');
// @ts-expect-error: missing argument
pool.run('square', []);
// @ts-expect-error: extra argument
pool.broadcast('square', [1, 2]);
// @ts-expect-error: arguments go in a tuple
pool.run('square', 2);

// A result has lost its methods, at any depth. Built-in types keep theirs.
const account = await pool.tasks.load(1);
expectTypeOf(account.opened).toEqualTypeOf<Date>();
expectTypeOf(account.tags.get('a')?.[0]?.id).toEqualTypeOf<number | undefined>();
// @ts-expect-error: the method is gone
account.close();
// @ts-expect-error: there too
account.tags.get('a')?.[0]?.close();
expectTypeOf(await pool.tasks.parse('1')).toExtend<tasks.Json>();
expectTypeOf(await pool.tasks.makeCallback()).toBeNever();
const bytes = new Uint8Array(8);
expectTypeOf(await pool.tasks.compress(transfer(bytes, [bytes.buffer]))).toEqualTypeOf<{
  data: Buffer;
  sizes: [number, number];
}>();
// @ts-expect-error: a buffer moves, not a view
transfer(bytes, [bytes]);

// Maps.
expectTypeOf(pool.map('square', new Set([1]))).toEqualTypeOf<Promise<number[]>>();
expectTypeOf(
  pool.map('square', new Float64Array(1), { onProgress: (done, total) => done / total }),
).resolves.items.toBeNumber();
expectTypeOf(pool.map('scale', [1], { args: [{ factor: 2 }] })).toEqualTypeOf<Promise<number[]>>();
expectTypeOf(pool.map('pad', ['a'], { args: [4] })).toEqualTypeOf<Promise<string[]>>();
expectTypeOf(pool.map('pad', ['a'])).toEqualTypeOf<Promise<string[]>>();
// @ts-expect-error: wrong items
pool.map('square', ['1']);
// @ts-expect-error: the task needs args
pool.map('scale', [1]);
// @ts-expect-error: wrong args
pool.map('scale', [1], { args: [2] });
// @ts-expect-error: only a stream has a window
pool.map('square', [1], { window: 2 });

// Streams and generators.
expectTypeOf(pool.iterate('lines', ['path'])).toEqualTypeOf<AsyncIterableIterator<string>>();
expectTypeOf(pool.mapStream('pad', pool.iterate('lines', ['path']), { ordered: false })).toEqualTypeOf<
  AsyncIterableIterator<string>
>();
await pipeline(Readable.from(['a']), (texts) => pool.mapStream('pad', texts), process.stdout);
for await (const each of pool.iterate('accounts', [])) {
  expectTypeOf(each.id).toBeNumber();
  // @ts-expect-error: the method is gone
  each.close();
}
// @ts-expect-error: a generator is iterated
pool.run('lines', ['path']);
// @ts-expect-error: a generator is iterated
pool.tasks.accounts();
// @ts-expect-error: not a generator
pool.iterate('square', [1]);
// @ts-expect-error: not a generator, though a string is iterable
pool.iterate('pad', ['a']);
// @ts-expect-error: wrong items
pool.mapStream('square', pool.iterate('lines', ['path']));

// Options.
// @ts-expect-error: no such priority
pool.run('square', [1], { priority: 'urgent' });
// @ts-expect-error: a controller is not a signal
pool.run('square', [1], { signal: new AbortController() });
// @ts-expect-error: no such option
createPool(url, { thread: 2 });

// Without the module's types, results are unknown and never any.
const untyped = await createPool(url);
expectTypeOf(await untyped.run('anything', [1])).toBeUnknown();
expectTypeOf(await untyped.map('anything', [1], { args: [2] })).toEqualTypeOf<unknown[]>();
expectTypeOf(untyped.iterate('anything', [])).toEqualTypeOf<AsyncIterableIterator<unknown>>();

// Errors are told apart without a cast.
try {
  await pool.tasks.square(1);
} catch (error) {
  if (isSkuaError(error)) expectTypeOf(error.code).toEqualTypeOf<SkuaErrorCode>();
  // @ts-expect-error: no such code
  isSkuaError(error, 'ERR_SKUA_FULL');
}
