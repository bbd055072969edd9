/** The pieces of workloads that send a value and get it back. */
import { isDeepStrictEqual } from 'node:util';

export function burst<Result>(calls: number, call: (index: number) => Promise<Result>): Promise<Result[]> {
  const pending: Promise<Result>[] = [];
  for (let index = 0; index < calls; index++) pending.push(call(index));
  return Promise.all(pending);
}

export async function inTurn<Result>(calls: number, call: () => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let index = 0; index < calls; index++) results.push(await call());
  return results;
}

/** An answer: how many of the results equal `sent`. */
export function copiesOf(sent: unknown): (results: unknown[]) => number {
  return (results) => results.filter((result) => isCopy(result, sent)).length;
}

function isCopy(result: unknown, sent: unknown): boolean {
  if (!(sent instanceof Int32Array && sent.buffer instanceof SharedArrayBuffer)) {
    return isDeepStrictEqual(result, sent);
  }
  // A shared view is right if a write to the original shows through it.
  const mark = ++sent[sent.length - 1]!;
  return result instanceof Int32Array && result.at(-1) === mark;
}

export function sharedView(bytes: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(bytes));
}

export function patternedBytes(length: number): Uint8Array {
  return new Uint8Array(length).map((_, index) => index);
}
