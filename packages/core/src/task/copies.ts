import { nameTask } from '../errors.js';
import { copy, copyArguments } from '../values/codec.js';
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
