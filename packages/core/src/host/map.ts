import { AsyncResource } from 'node:async_hooks';
import { nameTask } from '../errors.js';
import { encodeEach } from '../values/codec.js';
import { Batch } from './batch.js';
import { type Items, takeMarked } from './batch-items.js';
import type { TaskRef } from './call.js';
import type { Engine } from './engine.js';
import type { MapOptions } from './options.js';

/** Workers split a slow call further, so this only has to give them all something to begin with. */
const CALLS_PER_SLOT = 8;

export function map(
  engine: Engine,
  task: TaskRef,
  items: ArrayLike<unknown>,
  options: MapOptions,
): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    const total = items.length;
    const results = new Array<unknown>(total);
    const onProgress = options.onProgress && AsyncResource.bind(options.onProgress);
    /** The first item that has not been submitted. */
    let next = 0;
    let done = 0;

    const batch = new Batch(engine, task, options, {
      results(start, values) {
        for (let i = 0; i < values.length; i++) results[start + i] = values[i];
        done += values.length;
        try {
          onProgress?.(done, total);
        } catch (error) {
          batch.abort(error);
        }
      },
      changed: settleIfDone,
    });

    function settleIfDone(): void {
      if (!batch.isQuiet || (next < total && batch.failure === undefined)) return;
      batch.close();
      if (batch.failure === undefined) resolve(results);
      else reject(batch.failure.reason);
    }

    const size = Math.max(1, Math.min(batch.maxChunk, Math.floor(total / (CALLS_PER_SLOT * engine.slots))));

    try {
      while (next < total && batch.failure === undefined) {
        const start = next;
        const limit = Math.min(start + size, total);
        let marked: Items | undefined;
        let end = start;
        while (end < limit && (marked = takeMarked(items[end])) === undefined) end++;
        if (end > start) batch.submit(start, encodeEach(items, start, end));
        if (marked !== undefined) batch.submit(end++, marked);
        next = end;
      }
    } catch (error) {
      batch.abort(nameTask(error, task.name, 'arguments'));
    }
    settleIfDone();
  });
}
