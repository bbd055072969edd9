/** How a careful user divides work among the workers of a pool that has no nested tasks. */
import { total } from '../kernels/arithmetic.js';
import type { Caller } from '../pools/caller.js';

/** Enough calls to even out uneven work, and few enough for their cost to vanish. */
export const UNEVEN_CALLS_PER_WORKER = 16;

/** Tiles `[0, length)` with at most `count` ranges of nearly equal size. */
export function ranges(length: number, count: number): [number, number][] {
  const parts = Math.min(length, count);
  const edge = (part: number) => Math.floor((length * part) / parts);
  return Array.from({ length: parts }, (_, part) => [edge(part), edge(part + 1)]);
}

export function chunks<Item>(items: readonly Item[], count: number): Item[][] {
  return ranges(items.length, count).map(([lo, hi]) => items.slice(lo, hi));
}

/** Makes one call for each batch of argument lists, and adds up the results. */
export async function callBatches(caller: Caller, name: string, batches: unknown[][]): Promise<number> {
  return total(await Promise.all(batches.map((batch) => caller.call<number>(name, batch))));
}

/** Replaces each node by its children, `levels` times over. */
export function descend<Node>(nodes: Node[], levels: number, children: (node: Node) => Node[]): Node[] {
  return levels === 0 ? nodes : descend(nodes.flatMap(children), levels - 1, children);
}
