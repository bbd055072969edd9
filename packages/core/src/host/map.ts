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
    let reporting = false;

    const batch = new Batch(engine, task, options, {
      isPatient: options.onProgress === undefined,
      results(start, values) {
        for (let i = 0; i < values.length; i++) results[start + i] = values[i];
        done += values.length;
        if (onProgress !== undefined && !reporting) report(onProgress);
      },
      changed: settleIfDone,
    });

    /** A listener that uses the pool may cause more results to arrive. It hears of them once it has returned. */
    function report(listener: (done: number, total: number) => void): void {
      reporting = true;
      try {
        for (let reported = 0; reported < done; ) listener((reported = done), total);
      } catch (error) {
        batch.abort(error);
      }
      reporting = false;
      settleIfDone();
    }

    function settleIfDone(): void {
      if (reporting || !batch.isQuiet || (next < total && batch.failure === undefined)) return;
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
