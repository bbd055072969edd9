import { AsyncResource } from 'node:async_hooks';
import { nameTask } from '../errors.js';
import { copyEach } from '../parallel/map.js';
import { encodeEach } from '../values/codec.js';
import { Batch } from './batch.js';
import type { TaskRef } from './call.js';
import type { Engine } from './engine.js';
import type { MapOptions } from './options.js';

/** Workers split a slow call further, so this only has to give them all something to begin with. */
const CALLS_PER_SLOT = 8;

export function map(
  engine: Engine,
  task: TaskRef,
  given: ArrayLike<unknown>,
  options: MapOptions,
): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    const total = given.length;
    const results = new Array<unknown>(total);
    const onProgress = options.onProgress && AsyncResource.bind(options.onProgress);
    let items = given;
    /** The index of `items[0]`, and of the first item that has not been submitted. */
    let first = 0;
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
      changed() {
        if (!batch.isQuiet || (next < total && batch.failure === undefined)) return;
        batch.close();
        if (batch.failure === undefined) resolve(results);
        else reject(batch.failure.reason);
      },
    });
    const size = Math.max(1, Math.min(batch.maxChunk, Math.floor(total / (CALLS_PER_SLOT * engine.slots))));

    function submitWhatFits(): void {
      try {
        while (next < total && batch.failure === undefined && engine.dispatcher.hasRoom()) {
          const start = next;
          next = Math.min(start + size, total);
          batch.submit(start, encodeEach(items, start - first, next - first));
        }
        if (next === total || batch.failure !== undefined) return;
        if (items === given) {
          // The rest must wait, but are copied now, as all arguments are.
          items = copyEach(given, next, total);
          first = next;
        }
        engine.whenRoom(submitWhatFits);
      } catch (error) {
        batch.abort(nameTask(error, task.name, 'arguments'));
      }
    }

    if (total > 0) {
      submitWhatFits();
    } else {
      batch.close();
      resolve(results);
    }
  });
}
