import { nameTask } from '../errors.js';
import { copy, copyArguments, copyThrown } from '../values/copy.js';
import type { TaskFunction } from './frames.js';

export function copyArgumentsOf(fn: TaskFunction, args: readonly unknown[]): unknown[] {
  try {
    return copyArguments(args);
  } catch (error) {
    throw nameTask(error, fn.name, 'arguments');
  }
}

export function copyResultOf(fn: TaskFunction, result: unknown): unknown {
  try {
    return copy(result);
  } catch (error) {
    throw nameTask(error, fn.name, 'result');
  }
}

/** A stack overflow passes as it is: there is no room to copy it, and every level would have to. */
export function copyErrorOfFork(error: unknown): unknown {
  if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded') return error;
  // With too little stack, the copy would fail and report the error as one that cannot be copied.
  checkStackRoom();
  return copyThrown(error);
}

/** Passing this many arguments takes 64 KiB of stack, which is more than V8 wants in order to compile a function. */
const PROBE_LENGTH = 8192;
let probe: number[] | undefined;

/** Throws a stack overflow now, if there may be too little room for Skua's own code. */
export function checkStackRoom(): void {
  Reflect.apply(Function.prototype, undefined, (probe ??= new Array<number>(PROBE_LENGTH).fill(0)));
}
