import {
  cancel,
  currentTask,
  fork,
  type Handle,
  join,
  onShutdown,
  parallelFind,
  parallelFor,
  parallelMap,
  parallelReduce,
  parallelSort,
  sharedArray,
  spawn,
  yieldNow,
} from 'skua';
import { expectTypeOf } from 'vitest';
import * as tasks from './tasks.js';

// Forks.
const handle = fork(tasks.square, 2);
expectTypeOf(handle).toEqualTypeOf<Handle<number>>();
expectTypeOf(join(handle)).toBeNumber();
expectTypeOf([fork(tasks.pad, 'a'), fork(tasks.pad, 'a', 2)].map(join)).toEqualTypeOf<string[]>();
expectTypeOf(join(fork(tasks.nothing))).toBeVoid();
cancel(fork(tasks.open, 1));
// @ts-expect-error: wrong argument
fork(tasks.square, '2');
// @ts-expect-error: missing argument
fork(tasks.square);
// @ts-expect-error: asynchronous
fork(tasks.load, 1);
// @ts-expect-error: sometimes asynchronous
fork(tasks.maybeLater, 1);
// @ts-expect-error: the method is gone
join(fork(tasks.open, 1)).close();

// A handle is opaque.
// @ts-expect-error: it is not the result
handle + 1;
// @ts-expect-error: it cannot be made up
join(1);
// @ts-expect-error: it cannot be made up
cancel({});
// @ts-expect-error: a spawn is awaited, not joined
join(spawn(tasks.square, 2));

// Recursive and generic tasks.
export function flatten(tree: tasks.Json): tasks.Json[] {
  return Array.isArray(tree) ? tree.map((child) => fork(flatten, child)).flatMap(join) : [tree];
}
declare function first<T>(items: T[]): T;
expectTypeOf(join(fork(first<string>, ['a']))).toBeString();

// Spawns.
expectTypeOf(spawn(tasks.square, 2)).toEqualTypeOf<Promise<number>>();
expectTypeOf((await spawn(tasks.load, 1)).opened).toEqualTypeOf<Date>();
// @ts-expect-error: the method is gone
(await spawn(tasks.load, 1)).close();
// @ts-expect-error: wrong argument
spawn(tasks.load, '1');

// Shared arrays.
const cells = sharedArray(Float64Array, 8);
expectTypeOf(cells).toExtend<Float64Array>();
expectTypeOf(sharedArray(BigInt64Array, [1n])[0]).toEqualTypeOf<bigint | undefined>();
Atomics.wait(sharedArray(Int32Array, new Set([1])), 0, 0);
// @ts-expect-error: not a typed array
sharedArray(Array, 8);
// @ts-expect-error: wrong values
sharedArray(BigInt64Array, [1]);

// Parallel loops.
parallelFor(0, 8, tasks.fill, cells);
parallelSort(cells);
expectTypeOf(parallelReduce(0, 8, tasks.total, tasks.add, cells)).toBeNumber();
expectTypeOf(parallelReduce(0, 8, tasks.histogram, tasks.merge)).toEqualTypeOf<Map<string, number>>();
expectTypeOf(parallelMap(cells, tasks.scale, { factor: 2 })).toEqualTypeOf<number[]>();
expectTypeOf(parallelFind(0, 8, tasks.probe, 'a')).toEqualTypeOf<{ at: number } | undefined>();
// @ts-expect-error: missing argument
parallelFor(0, 8, tasks.fill);
// @ts-expect-error: asynchronous
parallelFor(0, 8, tasks.fillLater);
// @ts-expect-error: asynchronous
parallelReduce(0, 8, tasks.addLater, tasks.add);
// @ts-expect-error: asynchronous
parallelReduce(0, 8, tasks.total, tasks.addLater, cells);
// @ts-expect-error: combines something else
parallelReduce(0, 8, tasks.total, tasks.concat, cells);
// @ts-expect-error: asynchronous
parallelMap([1], tasks.load);
// @ts-expect-error: wrong items
parallelMap(['1'], tasks.square);
// @ts-expect-error: the method is gone
parallelMap([1], tasks.open)[0]?.close();
// @ts-expect-error: asynchronous
parallelFind(0, 8, tasks.load);
// @ts-expect-error: not a typed array
parallelSort([2, 1]);

// The running task.
expectTypeOf(currentTask()).toExtend<{ signal: AbortSignal; cancelled: boolean; worker: number }>();
// @ts-expect-error: read-only
currentTask().cancelled = true;
expectTypeOf(yieldNow()).toEqualTypeOf<Promise<void>>();
onShutdown(async () => {});
