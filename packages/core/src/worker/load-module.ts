import type { TaskFunction } from '../task/frames.js';

/** Loads the preloads in order, then the task module, and returns the functions that it exports. */
export async function loadTasks(url: string, preload: readonly string[]): Promise<Map<string, TaskFunction>> {
  for (const specifier of preload) await import(specifier);
  const exported = Object.entries(await import(url));
  return new Map(exported.filter((entry): entry is [string, TaskFunction] => typeof entry[1] === 'function'));
}
