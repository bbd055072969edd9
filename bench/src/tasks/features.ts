/** A task for each function that tasks can call. Most return how many of their `count` uses came out right. */
import {
  cancel,
  currentTask,
  fork,
  join,
  parallelFind,
  parallelFor,
  parallelMap,
  parallelSort,
  sharedArray,
  spawn,
  transfer,
  yieldNow,
} from '@skua/core';
import { mix } from '../kernels/arithmetic.js';
import { double, echo, fail } from './calls.js';
import { integrate } from './loops.js';

function countRight(count: number, isRight: (index: number) => boolean): number {
  let right = 0;
  for (let index = 0; index < count; index++) if (isRight(index)) right++;
  return right;
}

export function lengthOf(value: { length: number }): number {
  return value.length;
}

export function forkWith(count: number, value: { length: number }): number {
  return countRight(count, () => join(fork(lengthOf, value)) === value.length);
}

export function addSix(a: number, b: number, c: number, d: number, e: number, f: number): number {
  return a + b + c + d + e + f;
}

export function forkSix(count: number): number {
  return countRight(count, (index) => join(fork(addSix, index, 1, 2, 3, 0.5, -6.5)) === index);
}

export function forkFlat(count: number): number {
  const forks = Array.from({ length: count }, (_, index) => fork(double, index));
  return countRight(count, (index) => join(forks[index]!) === index * 2);
}

export function forkFailing(count: number): number {
  return countRight(count, () => {
    try {
      return join(fork(fail, 'expected'));
    } catch (error) {
      return error instanceof RangeError;
    }
  });
}

export function forkAndCancel(count: number): number {
  return countRight(count, (index) => {
    cancel(fork(double, index));
    return !currentTask().cancelled;
  });
}

export function pollCancelled(count: number): number {
  return countRight(count, () => !currentTask().cancelled);
}

export async function spawnWith(count: number, value: { length: number }): Promise<number> {
  const copies = await Promise.all(Array.from({ length: count }, () => spawn(echo, value)));
  return countRight(count, (index) => (copies[index] as typeof value).length === value.length);
}

export async function yieldOften(count: number): Promise<number> {
  let turns = 0;
  for (; turns < count; turns++) await yieldNow();
  return turns;
}

export function markRange(lo: number, hi: number, marks: Uint8Array, mark: number): void {
  for (let index = lo; index < hi; index++) marks[index] = mark;
}

export function forEachOf(count: number, length: number): number {
  const marks = sharedArray(Uint8Array, length);
  return countRight(count, (index) => {
    const mark = (index % 255) + 1;
    parallelFor(0, length, markRange, marks, mark);
    return marks[0] === mark && marks[length - 1] === mark;
  });
}

export function reduceOf(count: number, length: number): number {
  return countRight(count, () => Math.abs(integrate(length) - Math.PI) < 0.01);
}

export function mapOf(count: number, length: number): number {
  const items = Array.from({ length }, (_, index) => index);
  return countRight(count, () => parallelMap(items, double).at(-1) === 2 * (length - 1));
}

export function match(index: number, wanted: number): number | undefined {
  return index >= wanted ? index : undefined;
}

export function findOf(count: number, length: number): number {
  return countRight(count, () => parallelFind(0, length, match, length >> 1) === length >> 1);
}

export function sortOf(count: number, length: number): number {
  const values = sharedArray(Uint32Array, length);
  return countRight(count, () => {
    for (let index = 0; index < length; index++) values[index] = mix(index);
    parallelSort(values);
    return values.every((value, index) => index === 0 || values[index - 1]! <= value);
  });
}

export function handBack(buffer: ArrayBuffer): ArrayBuffer {
  return transfer(buffer, [buffer]);
}

export function lookUp(index: number, table: number[]): number {
  return table[index % table.length]!;
}

export function* repeat(count: number, value: unknown): Generator<unknown> {
  for (let index = 0; index < count; index++) yield value;
}
