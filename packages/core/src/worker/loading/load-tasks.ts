/** Node's modules are imported on demand in this folder, so a worker for plain JavaScript loads none of them. */
import { type Modules, markStarting } from '../../shared/modules.js';
import type { TaskFunction } from '../../task/frames.js';
import { explain } from './explain.js';
import { importPackage } from './project.js';
import { enableTypeScript } from './typescript.js';

type Exports = Record<string, unknown>;

/** Loads the preloads in order, then the task module, and returns the functions that it exports. */
export async function loadTasks(modules: Modules): Promise<Map<string, TaskFunction>> {
  const { moduleUrl } = modules;
  const unmark = markStarting(moduleUrl);
  try {
    // First, because the loader registered last is asked first, and a preloaded one should win.
    if (modules.typeScript) await enableTypeScript(modules);
    for (const name of modules.preload)
      await (URL.canParse(name) ? import(name) : importPackage(name, moduleUrl));
    return functionsOf(await import(moduleUrl));
  } catch (error) {
    throw await explain(error, moduleUrl);
  } finally {
    // A program may create its pool long after its top-level code has run.
    if (!modules.isEntry) unmark();
  }
}

/**
 * Node names only those exports of a CommonJS module that it can spot in the text. All of them are on the
 * default export, as they are when a bundler has wrapped such a module.
 */
function functionsOf(namespace: Exports): Map<string, TaskFunction> {
  const tasks = new Map<string, TaskFunction>();
  for (const exports of [Object(namespace.default) as Exports, namespace]) {
    for (const [name, value] of Object.entries(exports)) {
      if (typeof value === 'function' && name !== 'module.exports') tasks.set(name, value as TaskFunction);
    }
  }
  return tasks;
}
