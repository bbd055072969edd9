import type { Definition } from './definition.js';

/** Each names a module of this folder. One process times a group's workloads for one contender, in order. */
export const GROUPS = [
  'fib',
  'trees',
  'calls',
  'light',
  'data',
  'batches',
  'mixed',
  'unsuited',
  'queues',
  'policies',
  'features',
  'timeline',
];

export async function loadGroup(group: string): Promise<Definition[]> {
  return (await import(`./${group}.js`)).workloads;
}
