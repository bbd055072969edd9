import { skuaError } from '../errors.js';
import { isInsideFork, stack, type TaskFunction, thread } from './frames.js';
import type { TaskContext } from './scheduler.js';

export function spawn(fn: TaskFunction, ...args: unknown[]): Promise<unknown> {
  const { scheduler } = thread;
  scheduler.checkTask(fn, 'spawn');
  if (isInsideFork()) throw spawnInForkError(fn);
  return scheduler.spawn(stack.scope ?? scheduler.ambientScope(), fn, args);
}

export function spawnInForkError(fn: TaskFunction): Error {
  return skuaError(
    'ERR_SKUA_ASYNC_FORK',
    `Task '${fn.name}' was spawned inside a fork or parallel loop, which cannot wait for it. Fork it, or spawn the enclosing task too.`,
  );
}

export function currentTask(): TaskContext {
  return (stack.scope ?? thread.scheduler.ambientScope()).context;
}

export function yieldNow(): Promise<void> {
  return new Promise((resolve) => thread.scheduler.afterOthers(resolve));
}

export function onShutdown(hook: () => unknown): void {
  if (typeof hook !== 'function') {
    throw skuaError('ERR_SKUA_INVALID_ARGUMENT', `onShutdown needs a function, not ${typeof hook}.`);
  }
  thread.scheduler.onShutdown(hook);
}
