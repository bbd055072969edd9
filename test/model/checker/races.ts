import type { Step } from './machine.js';

const PLAIN = new Set(['read', 'write']);
const NOT_MEMORY = new Set(['begin', 'end', 'notify', 'timeout', 'die']);

/**
 * Lock-free code reads on speculation, and a compare-and-swap then decides whether the value counts. Such a
 * read may race if the thread's next atomic is a compare-and-swap that fails, or that expects the very value
 * in the very word. It may also race if the thread dies first.
 */
function isSpeculative(steps: readonly Step[], index: number): boolean {
  const read = steps[index];
  if (read.access.op !== 'read') return false;
  const verdict = steps
    .slice(index)
    .find(({ thread, access }) => thread === read.thread && !PLAIN.has(access.op));
  if (verdict?.access.op !== 'compareExchange') return verdict?.access.op === 'die';
  return !verdict.wrote || (verdict.access.at === read.access.at && verdict.access.a === read.result);
}

/**
 * Finds two accesses to one word, one of them a write and one of them plain, that happens-before does not
 * order. Uses vector clocks. `predecessors[thread]` is the thread whose end it starts after, or -1. Accesses
 * to the `relaxed` words may race, but a plain one there orders nothing.
 */
export function findRace(
  steps: readonly Step[],
  predecessors: readonly number[],
  relaxed: readonly number[] = [],
): [number, number] | undefined {
  // `clocks[a][b]` is the last step of b that happens before a's next one.
  const clocks = predecessors.map(() => predecessors.map(() => -1));
  const released = new Map<number, number[] | undefined>();
  const earlier = new Map<number, number[]>();
  const acquire = (thread: number, clock?: number[]) => {
    if (clock) clocks[thread] = clocks[thread].map((time, other) => Math.max(time, clock[other]));
  };

  for (const [index, { thread, access, wrote, woken }] of steps.entries()) {
    if (clocks[thread][thread] < 0) acquire(thread, clocks[predecessors[thread]]);
    clocks[thread] = clocks[thread].with(thread, index);
    for (const other of woken) acquire(other, clocks[thread]);
    if (NOT_MEMORY.has(access.op)) continue;

    const plain = PLAIN.has(access.op);
    if (!plain && access.op !== 'store' && access.op !== 'wait') acquire(thread, released.get(access.at));
    if (wrote) released.set(access.at, plain ? undefined : clocks[thread]);

    if (relaxed.includes(access.at)) continue;
    const others = earlier.get(access.at) ?? [];
    for (const other of others) {
      const step = steps[other];
      if (other <= clocks[thread][step.thread] || !(wrote || step.wrote)) continue;
      if (!plain && !PLAIN.has(step.access.op)) continue;
      if (!isSpeculative(steps, wrote ? other : index)) return [other, index];
    }
    others.push(index);
    earlier.set(access.at, others);
  }
  return undefined;
}
