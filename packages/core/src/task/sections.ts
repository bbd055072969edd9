/**
 * A section is a stretch of synchronous code in one scope. Forks are joined in the section that made them.
 *
 * The scheduler calls a task's first section. Later ones resume from an `await` with no scheduler beneath
 * them, so each of their forks and joins finds its scope again, and a microtask marks where they end.
 */
import { isPromise } from 'node:util/types';
import {
  Frame,
  FrameState,
  frames,
  pushFrame,
  shrink,
  stack,
  type TaskFunction,
  thread,
  trim,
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
  const { scope: outer, base, floor, top } = stack;
  stack.scope = scope;
  stack.base = stack.floor = top;
  if (outer !== undefined) beat[0] = 0;
  try {
    const result = args.length === 1 ? fn(args[0]) : fn(...args);
    deliver(scope, result);
    if (stack.top === top) return;
    if (isPromise(result) && outer === undefined) postponeForks(scope);
    else finishForks();
  } catch (error) {
    dropForks();
    throw error;
  } finally {
    stack.scope = outer;
    stack.base = base;
    stack.floor = floor;
    // Whatever forks next must take the slow path, to learn its scope.
    if (beat[0] !== 0) beat[0] = 0;
    if (top === 1) shrink();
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
    stack.base = 1;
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
  trim();
  if (stack.top === stack.base) return;
  const unjoined = frames.slice(stack.base, stack.top).filter((frame) => frame.state !== FrameState.GONE);
  while (stack.top > stack.base) frames[--stack.top] = new Frame();
  const restore = () => {
    for (const frame of unjoined) {
      const { serial } = pushFrame();
      frames[stack.top - 1] = Object.assign(frame, { serial, pushed: false });
    }
    if (scope.failed) dropForks();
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
