import { isGeneratorFunction } from 'node:util/types';
import { builtinTasks } from '../parallel/builtins.js';
import type { TaskInfo } from '../shared/messages.js';
import type { TaskFunction } from '../task/frames.js';

/** By id: the module's exports in order of name, which every worker agrees on, and then Skua's own tasks. */
export const tasks: { readonly fn: TaskFunction; readonly name: string; readonly isAsync: boolean }[] = [];
export const idOf = new Map<TaskFunction, number>();

export function register(exported: ReadonlyMap<string, TaskFunction>): TaskInfo[] {
  const names = [...exported.keys()].sort();
  for (const name of names) add(name, exported.get(name) as TaskFunction);
  for (const fn of builtinTasks) add(`skua:${fn.name}`, fn);
  return tasks.map(({ name, fn }, id) => ({
    name,
    generator: isGeneratorFunction(fn),
    builtin: id >= names.length,
  }));
}

function add(name: string, fn: TaskFunction): void {
  idOf.set(fn, tasks.length);
  // The tag is inherited by bound functions, which `isAsyncFunction` would miss.
  tasks.push({ fn, name, isAsync: String(Reflect.get(fn, Symbol.toStringTag)).startsWith('Async') });
}
