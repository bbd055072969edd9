import { isDeepStrictEqual } from 'node:util';
import type { Timed } from './memory.js';

/** A finished operation, with what it should do to a sequential model of the structure. */
export interface Operation<State> extends Timed<unknown> {
  /** May change `state`, which is a copy. Returns the value that the operation should have given. */
  readonly expected: (state: State) => unknown;
}

/**
 * Whether some order of the operations respects real time, gives the same values on the model, and ends in a
 * state that `accept` likes (Herlihy and Wing, 1990).
 */
export function isLinearizable<State>(
  operations: readonly Operation<State>[],
  state: State,
  { copy = structuredClone as (state: State) => State, accept = (_: State) => true } = {},
): boolean {
  if (operations.length === 0) return accept(state);
  return operations.some((first, index) => {
    if (operations.some((other) => other.end < first.start)) return false;
    const next = copy(state);
    if (!isDeepStrictEqual(first.expected(next), first.value)) return false;
    return isLinearizable(operations.toSpliced(index, 1), next, { copy, accept });
  });
}
