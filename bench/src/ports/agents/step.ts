/** The agents workload in plain TypeScript. Its answer is the one that every port must give. */
import { churn } from '../../kernels/arithmetic.js';

export const SETTING_KEY = 'setting';
export const SETTING = 0x2545f491;

export interface AgentsInput {
  readonly agents: number;
  readonly steps: number;
  /** The cost of a step, in rounds of xorshift. */
  readonly rounds: number;
}

/** A blackboard of numbers, as far as a step needs one. */
export interface Numbers {
  get(key: string): number | undefined;
  set(key: string, value: number): unknown;
}

export function resultKeys(agents: number): string[] {
  return Array.from({ length: agents }, (_, id) => `agent:${id}`);
}

/** Reads the setting, computes, writes the result and returns it. Agent `i` starts in state `i + 1`. */
export function step(board: Numbers, key: string, state: number, rounds: number): number {
  // `churn` starts from its argument plus one.
  const next = churn(state + board.get(SETTING_KEY)! - 1, rounds) >>> 0;
  board.set(key, next);
  return next;
}

export function sumOf(board: Numbers, keys: readonly string[]): number {
  return keys.reduce((sum, key) => sum + board.get(key)!, 0);
}

export function runSequentially({ agents, steps, rounds }: AgentsInput): number {
  const board = new Map([[SETTING_KEY, SETTING]]);
  const keys = resultKeys(agents);
  keys.forEach((key, id) => {
    for (let state = id + 1, left = steps; left > 0; left--) state = step(board, key, state, rounds);
  });
  return sumOf(board, keys);
}
