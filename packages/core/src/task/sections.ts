/**
 * A section is a stretch of synchronous code in one scope. Forks are joined in the section that made them.
 *
 * The scheduler calls a task's first section. Later ones resume from an `await` with no scheduler beneath
 * them, so each of their forks and joins finds its scope again, and a microtask marks where they end.
 */
import { isPromise } from 'node:util/types';
import {
  type Frame,
  hold,
  index,
  Key,
  linkAbove,
  pushFrame,
  ROOT,
  shrink,
  stack,
  type TaskFunction,
  thread,
} from './frames.js';
import type { Scope } from './scheduler.js';
import { dropForks, finishForks } from './settle.js';
import { beat } from './setup.js';

const resumed = {
  /** The scope whose resumed section owns the frames on the stack. */
  scope: undefined as Scope | undefined,
};
const settled = Promise.resolve();

/**
 * Runs a section on behalf of the scheduler. `deliver` sees the result as soon as it is returned, before any
 * unjoined fork has run.
 */
export function runSection<S extends Scope>(
  scope: S,
  fn: TaskFunction,
  args: readonly unknown[],
  deliver: (scope: S, result: unknown) => void,
): void {
  const { scope: outer, floor: outerFloor, unpublished } = stack;
  const floor = outer === undefined ? ROOT : pushFrame(Key.SEEN_BOUNDARY);
  stack.scope = scope;
  if (floor !== ROOT) {
    stack.floor = floor;
    stack.unpublished = undefined;
    beat[0] = 0;
  }
  try {
    const result = args.length === 1 ? fn(args[0]) : fn(...args);
    deliver(scope, result);
    if (stack.top === floor) return;
    if (isPromise(result) && floor === ROOT) postponeForks(scope);
    else finishForks(floor);
  } catch (error) {
    dropForks(floor);
    throw error;
  } finally {
    stack.scope = outer;
    // Whatever forks next must take the slow path, to learn its scope.
    if (beat[0] !== 0) beat[0] = 0;
    if (floor === ROOT) {
      shrink();
    } else {
      stack.top = floor.previous;
      stack.floor = outerFloor;
      stack.unpublished = unpublished;
    }
  }
}

/** Runs one of the task functions in the section that called it. */
export function inSection<T>(operation: (scope: Scope) => T): T {
  if (stack.scope !== undefined) return operation(stack.scope);
  const scope = thread.scheduler.ambientScope();
  if (resumed.scope !== scope) {
    endResumedSection();
    resumed.scope = scope;
    scope.hold();
    settled.then(endResumedSection);
  }
  stack.scope = scope;
  try {
    return operation(scope);
  } finally {
    stack.scope = undefined;
    beat[0] = 0;
  }
}

/** Called whenever other code is about to use the stack, which proves that the section is over. */
export function endResumedSection(): void {
  const { scope } = resumed;
  if (scope === undefined || stack.scope !== undefined) return;
  resumed.scope = undefined;
  postponeForks(scope);
  scope.release();
}

/**
 * Takes an asynchronous section's unjoined forks off the stack, which makes their handles invalid. They end a
 * microtask later, when it is known whether the section threw.
 */
function postponeForks(scope: Scope): void {
  if (stack.top === ROOT) return;
  const unjoined: Frame[] = [];
  for (; stack.top !== ROOT; stack.top = stack.top.previous) {
    if (stack.top.key !== Key.FREE) unjoined.push(hold(stack.top, ROOT));
  }
  ROOT.next = (unjoined[0] ?? ROOT).next;
  ROOT.next.previous = ROOT;
  stack.unpublished = undefined;
  index.clear();
  const restore = () => {
    for (const frame of unjoined.reverse()) {
      frame.seen = frame.pushed = frame.indexed = false;
      linkAbove(stack.top, frame);
      stack.top = frame;
    }
    if (scope.failed) dropForks(ROOT);
  };
  scope.hold();
  settled.then().then(() => {
    endResumedSection();
    try {
      runSection(scope, restore, [], () => {});
    } catch (error) {
      scope.fail(error);
    }
    scope.release();
  });
}
