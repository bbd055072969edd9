/** The smallest scheduler that can run a tree of tasks: take, or else steal, or else back off. */
import { NONE } from '@skua/core/backend';
import { type Scheduler, type Seat, scheduler } from './policies.js';
import { FINISHED, sleep } from './signals.js';
import { plant, type Tree, type TreePlan } from './trees.js';

/** Failed searches before an idle worker starts to sleep. Each doubles the pause before the next. */
const SPINNING_SEARCHES = 8;
const SHORTEST_SLEEP_MS = 0.02;
const LONGEST_SLEEP_MS = 0.5;

/** What one worker did in a round. */
export class Tally {
  sum = 0;
  tasks = 0;
  steals = 0;
  idleMs = 0;
  /** The most tasks that it had pushed and not taken back, since its queue was last empty. */
  peakQueued = 0;
}

export function execute(seat: Seat, signals: Int32Array, plan: TreePlan): Tally {
  const tree = plant(plan, signals);
  const queue = scheduler(seat, tree.kind);
  const tally = new Tally();
  for (let root = seat.worker; root < tree.roots.length; root += seat.workers) push(queue, tree.roots[root]!);

  for (let id = queue.take(); ; ) {
    // Leaves are counted in private and reported only on running dry, so that no counter is contended.
    Atomics.add(signals, FINISHED, drain(id, tree, queue, tally));
    const idleSince = performance.now();
    for (let searches = 0; ; searches++) {
      id = queue.steal();
      if (id !== NONE) tally.steals++;
      else id = queue.take();
      if (id !== NONE || Atomics.load(signals, FINISHED) === plan.leaves) break;
      if (seat.policy.backoff) backOff(signals, searches);
    }
    tally.idleMs += performance.now() - idleSince;
    if (id === NONE) return tally;
  }
}

/** Runs `first` and then the worker's own queue until it is empty. Returns how many leaves that was. */
function drain(first: number, tree: Tree, queue: Scheduler, tally: Tally): number {
  let leaves = 0;
  let queued = 0;
  for (let id = first; id !== NONE; id = queue.take(), queued--) {
    tally.tasks++;
    const firstChild = tree.firstChild(id);
    const endChild = tree.endChild(id);
    if (firstChild === endChild) {
      tally.sum = (tally.sum + tree.runLeaf(id)) | 0;
      leaves++;
      continue;
    }
    for (let child = firstChild; child < endChild; child++) push(queue, child);
    queued += endChild - firstChild;
    tally.peakQueued = Math.max(tally.peakQueued, queued);
  }
  return leaves;
}

function push(queue: Scheduler, id: number): void {
  if (!queue.push(id)) throw new Error('a queue of the bare executor is full');
}

function backOff(signals: Int32Array, searches: number): void {
  if (searches < SPINNING_SEARCHES) {
    for (let spin = 1 << searches; spin > 0; spin--) Atomics.load(signals, FINISHED);
  } else {
    sleep(signals, Math.min(LONGEST_SLEEP_MS, SHORTEST_SLEEP_MS * 2 ** (searches - SPINNING_SEARCHES)));
  }
}
