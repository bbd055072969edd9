import { inspect } from 'node:util';
import { isTypedArray } from 'node:util/types';
import { nameTask, skuaError } from '../errors.js';
import { now } from '../shared/clock.js';
import type { Constant } from '../task/constant.js';
import { join } from '../task/fork-join.js';
import { stack, type TaskFunction } from '../task/frames.js';
import { finishFork } from '../task/settle.js';
import { copy } from '../values/copy.js';
import { vouchFor } from '../values/properties.js';
import { forkPiece, nextGrain, runLoop, widestPiece } from './loop.js';

/** The items as something with indexes. */
export function listOf(operation: string, items: unknown): ArrayLike<unknown> {
  if (Array.isArray(items) || isTypedArray(items)) return items;
  if (Symbol.iterator in Object(items)) {
    return Array.from(items as Iterable<unknown>);
  }
  throw skuaError(
    'ERR_SKUA_INVALID_ARGUMENT',
    `${operation} needs an array or another iterable of items, not ${inspect(items, { depth: 0 })}.`,
  );
}

/** Copies each item by itself, so that it does not matter which items end up together. */
function copyEach(fn: TaskFunction, items: ArrayLike<unknown>, start: number, end: number): unknown[] {
  const copies = new Array<unknown>(end - start);
  try {
    for (let i = start; i < end; i++) {
      const item = items[i];
      copies[i - start] = typeof item === 'number' ? item : copy(item);
    }
  } catch (error) {
    throw nameTask(error, fn.name, 'arguments');
  }
  return vouchFor(copies);
}

export function parallelMap(source: Iterable<unknown>, fn: TaskFunction, ...args: unknown[]): unknown[] {
  const items = listOf('parallelMap', source);
  const { length } = items;
  const size = widestPiece(0, length);
  return runLoop('parallelMap', [fn], args, (loop) => {
    // The last piece is forked first: this thread then works from the front, and thieves from the back.
    const handles: number[] = [];
    for (let end = length; end > 0; end -= size) {
      handles.push(forkPiece(mapItems, [loop, copyEach(fn, items, Math.max(0, end - size), end)]));
    }
    return ([] as unknown[]).concat(...handles.reverse().map(join));
  });
}

/** Overwrites the piece's own copy of its items with their results, in runs short enough to notice a cancellation. */
export function mapItems(loop: Constant, items: unknown[]): unknown[] {
  let time = now();
  for (let low = 0, grain = 1; low < items.length; ) {
    stack.scope?.throwIfCancelled();
    const high = Math.min(items.length, low + grain);
    const started = time;
    mapRun(loop, items, low, high);
    time = now();
    grain = nextGrain(high - low, time - started);
    low = high;
  }
  return vouchFor(items);
}

function mapRun({ functions, args }: Constant, items: unknown[], low: number, high: number): void {
  const fn = functions[0]!;
  const { top } = stack;
  for (let i = low; i < high; i++) {
    const result = args.length === 0 ? fn(items[i]) : fn(items[i], ...args);
    items[i] = typeof result === 'number' && stack.top === top ? result : finishFork(result, fn, top);
  }
}
