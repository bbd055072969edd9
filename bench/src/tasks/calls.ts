/** Tasks that need no scheduler of their own, so Skua and the peers all run these very functions. */
import { setTimeout as sleep } from 'node:timers/promises';
import { churn } from '../kernels/arithmetic.js';

export interface Chore {
  index: number;
  rounds: number;
}

export function echo(value: unknown): unknown {
  return value;
}

export async function echoLater(value: unknown): Promise<unknown> {
  await null;
  return value;
}

export function double(value: number): number {
  return value * 2;
}

export function fail(message: string): never {
  throw new RangeError(message);
}

export function doChore({ index, rounds }: Chore): number {
  return churn(index, rounds);
}

export function doChores(chores: Chore[]): number[] {
  return chores.map(doChore);
}

export async function waitThenChore(chore: Chore & { waitMs: number }): Promise<number> {
  await sleep(chore.waitMs);
  return doChore(chore);
}

export function scoreRecord(record: { id: number; name: string }): { id: number; score: number } {
  return { id: record.id, score: record.name.length };
}

export function blockUntil(released: Int32Array): void {
  Atomics.wait(released, 0, 0);
}
