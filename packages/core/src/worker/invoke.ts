/** Calls a task's function and sees it through to its result. */
import { KIND_MASK, Kind } from '../shared/records.js';
import type { TaskFunction } from '../task/frames.js';
import { runSection } from '../task/sections.js';
import { refusePromise } from '../task/settle.js';
import { tasks } from './registry.js';
import { asyncContext, type Task } from './task.js';
import { turns } from './turns.js';

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && typeof (value as PromiseLike<unknown> | null)?.then === 'function';
}

/** Runs a section of the task, in its asynchronous context if its function is declared `async`. */
export function enter(
  task: Task,
  fn: TaskFunction,
  args: readonly unknown[],
  deliver: (task: Task, result: unknown) => void,
): void {
  if (tasks[task.id]!.isAsync) asyncContext.run(task, runSection<Task>, task, fn, args, deliver);
  else runSection(task, fn, args, deliver);
}

/** Throws what the first section throws. */
export function runBody(task: Task, fn: TaskFunction, args: readonly unknown[]): void {
  enter(task, fn, args, deliver);
  if (!task.awaiting) task.finish();
}

function deliver(task: Task, result: unknown): void {
  if (!isThenable(result)) {
    task.setResult(result);
  } else if ((task.kind & KIND_MASK) === Kind.FORK) {
    refusePromise(result, tasks[task.id]!.fn);
    task.setResult(result);
  } else {
    awaitResult(task, result);
  }
}

function awaitResult(task: Task, result: PromiseLike<unknown>): void {
  task.awaiting = true;
  task.suspend();
  if (task.spawns > 0 && tasks[task.id]!.isAsync) turns.mayHaveThrown = true;
  Promise.resolve(result).then(
    (value) => {
      try {
        if (!task.returned) task.setResult(value);
      } catch (error) {
        task.fail(error);
      }
      task.finish();
    },
    (error) => task.finishWith(error),
  );
}
