import { skuaError } from '../errors.js';
import type { Scheduler, Scope } from '../task/scheduler.js';
import { checkFunction, detachedScope, spawnHere } from '../task/sequential.js';
import { releaseConstant } from './constants.js';
import { me, threads } from './context.js';
import { waitFor } from './join-wait.js';
import { afterOthers } from './loop.js';
import { afterJoin, beforeRunning, forgetEntry, interrupt, onBeat, reclaim } from './publish.js';
import { idOf, tasks } from './registry.js';
import { spawn } from './spawns.js';
import { asyncContext, Task } from './task.js';

export const shutdownHooks: (() => unknown)[] = [];

const detached = { scope: undefined as Scope | undefined };

/** Code that outlives its task, a timer for example, runs detached, unless the task was cancelled. */
function ambientScope(): Scope {
  const task = asyncContext.getStore();
  if (task !== undefined && (!task.ended || task.cancelled)) return task;
  detached.scope ??= detachedScope(me);
  return detached.scope;
}

export const workerScheduler: Scheduler = {
  threads,
  ambientScope,
  checkTask(fn, operation) {
    if (idOf.has(fn)) return true;
    checkFunction(fn, operation);
    // While the module loads, its exports are not known yet, and its forks run on this thread.
    if (tasks.length === 0) return false;
    throw skuaError(
      'ERR_SKUA_NOT_A_TASK',
      `${operation} was given the function '${fn.name || '(anonymous)'}', which other workers cannot find. Export it from the task module.`,
    );
  },
  onBeat,
  beforeRunning,
  afterJoin,
  reclaim,
  interrupt,
  waitFor,
  forgetEntry,
  releaseConstant,
  spawn: (scope, fn, args) => (scope instanceof Task ? spawn(scope, fn, args) : spawnHere(scope, fn, args)),
  afterOthers,
  onShutdown: (hook) => void shutdownHooks.push(hook),
};
