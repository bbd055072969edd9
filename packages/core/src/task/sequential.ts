/** Outside a pool nothing is published, so every fork runs when it is joined. */

import { setImmediate } from 'node:timers';
import { inspect } from 'node:util';
import { isPromise } from 'node:util/types';
import { skuaError } from '../errors.js';
import { copyThrown } from '../values/copy.js';
import { copyArgumentsOf, copyResultOf } from './copies.js';
import type { TaskFunction } from './frames.js';
import { setNextBeat } from './handles.js';
import type { Scheduler, Scope } from './scheduler.js';
import { endResumedSection, runSection } from './sections.js';

/** The scope of code that belongs to no call. Nobody waits for it, so its failure is an uncaught exception. */
export function detachedScope(worker: number): Scope {
  return {
    context: { signal: new AbortController().signal, cancelled: false, worker },
    failed: false,
    throwIfCancelled() {},
    hold() {},
    release() {},
    fail(error) {
      queueMicrotask(() => {
        throw error;
      });
    },
  };
}

export function checkFunction(fn: unknown, operation: string): void {
  if (typeof fn === 'function') return;
  throw skuaError(
    'ERR_SKUA_NOT_A_TASK',
    `${operation} was given ${inspect(fn, { depth: 0 })}. Pass a function that the task module exports.`,
  );
}

export function spawnHere(scope: Scope, fn: TaskFunction, args: unknown[]): Promise<unknown> {
  const copied = copyArgumentsOf(fn, args);
  return Promise.resolve()
    .then(() => {
      let outcome: unknown;
      endResumedSection();
      runSection(scope, fn, copied, (_, result) => {
        outcome = isPromise(result)
          ? result.then((value) => copyResultOf(fn, value))
          : copyResultOf(fn, result);
      });
      return outcome;
    })
    .catch((error) => {
      throw copyThrown(error);
    });
}

function unreachable(): never {
  throw new Error('No fork is published outside a pool.');
}

export function sequentialScheduler(): Scheduler {
  let scope: Scope | undefined;
  return {
    threads: 1,
    ambientScope: () => (scope ??= detachedScope(0)),
    checkTask(fn, operation) {
      checkFunction(fn, operation);
      return true;
    },
    onBeat: setNextBeat,
    beforeRunning() {},
    afterJoin() {},
    reclaim: unreachable,
    interrupt: unreachable,
    waitFor: unreachable,
    forgetEntry: unreachable,
    releaseConstant: unreachable,
    spawn: spawnHere,
    afterOthers: setImmediate,
    onShutdown() {},
  };
}
