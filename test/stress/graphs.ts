import { setImmediate } from 'node:timers/promises';
import { sharedArray } from '@skua/core';
import fc from 'fast-check';
import { expect } from 'vitest';

export const GRAPH_TASKS = new URL('./graph-tasks.mjs', import.meta.url);

const sketch = fc.record({
  /** Picks the parent among the earlier nodes. */
  parent: fc.nat(),
  spawned: fc.constantFrom(true, true, false),
  async: fc.constantFrom(true, true, false),
  /** What the parent does with it, and when. */
  fate: fc.constantFrom('join', 'join', 'catch', 'catch', 'cancel', 'leave'),
  rank: fc.nat(3),
  throws: fc.integer({ min: 0, max: 11 }).map((n) => n === 7),
  boxed: fc.boolean(),
  yields: fc.boolean(),
  micros: fc.constantFrom(0, 0, 0, 20, 200),
});

/** A tree, as a list of nodes with the root first. Only an asynchronous node can spawn. */
const graph = fc.array(sketch, { minLength: 1, maxLength: 60, size: 'max' }).map((sketches) => {
  const nodes = [];
  for (const [id, drawn] of sketches.entries()) {
    const parent = nodes[drawn.parent % id];
    const spawned = parent === undefined || (parent.async && drawn.spawned);
    const node = { ...drawn, async: spawned && drawn.async, forks: [], spawns: [] };
    if (spawned && node.fate === 'cancel') node.fate = 'join';
    // An unjoined fork of an asynchronous task ends in a race with the task's later code.
    if (!spawned && parent.async && node.fate === 'leave') node.fate = 'catch';
    parent?.[spawned ? 'spawns' : 'forks'].push(id);
    nodes.push(node);
  }
  return nodes;
});

/** Sequential evaluation, without Skua. Adds to `needed` the nodes that have to run. */
function evaluate(nodes, id: number, needed: Set<number>): number | string {
  const { forks, spawns, throws } = nodes[id];
  const byRank = (ids: number[]) => ids.toSorted((a, b) => nodes[a].rank - nodes[b].rank);
  const parts = [];
  needed.add(id);
  for (const child of [...byRank(forks), ...byRank(spawns)]) {
    const { fate } = nodes[child];
    if (fate === 'cancel' || fate === 'leave') continue;
    const outcome = evaluate(nodes, child, needed);
    if (isError(outcome) && fate === 'join') return outcome;
    parts.push(outcome);
  }
  if (throws) return `!${id}`;
  const left = (ids: number[]) => ids.filter((child) => nodes[child].fate === 'leave');
  const error = left(forks)
    .map((child) => evaluate(nodes, child, needed))
    .find(isError);
  for (const child of left(spawns)) evaluate(nodes, child, needed);
  return error ?? (parts.length === 0 ? id : `${id}(${parts})`);
}

const isError = (outcome: number | string) => String(outcome).startsWith('!');

/** Runs three copies of each graph at once, and aborts the first at a random moment. */
export function checkGraphs(pool, seed: number, numRuns: number): Promise<void> {
  const property = fc.asyncProperty(graph, fc.nat(40), async (nodes, turnsBeforeAbort) => {
    const needed = new Set<number>();
    const expected = evaluate(nodes, 0, needed);
    const copies = [0, 1, 2].map(() => ({
      starts: sharedArray(Int32Array, nodes.length),
      running: sharedArray(Int32Array, 1),
    }));
    await pool.broadcast('load', [nodes, copies]);
    const controller = new AbortController();
    const calls = copies.map(async ({ starts, running }, copy) => {
      // Being given shared memory, an aborted call rejects only once all its work has stopped.
      const outcome = await pool
        .run(nodes[0].async ? 'asyncNode' : 'syncNode', [0, copy, running], {
          signal: copy === 0 ? controller.signal : undefined,
        })
        .catch((error) => error.message);
      expect(running[0], 'nodes that outlived the call').toBe(0);
      expect(
        starts.filter((count) => count > 1),
        'nodes that ran twice',
      ).toHaveLength(0);
      if (copy === 0 && outcome === 'aborted') return;
      expect(outcome).toBe(expected);
      expect(
        [...needed].filter((id) => starts[id] === 0),
        'nodes that never ran',
      ).toEqual([]);
    });
    const aborting = async () => {
      for (let turn = 0; turn < turnsBeforeAbort; turn++) await setImmediate();
      controller.abort(new Error('aborted'));
    };
    await Promise.all([...calls, aborting()]);
  });
  return fc.assert(property, { seed, numRuns, endOnFailure: true });
}
