// Long arrays of numbers. Each loop here meets no other kind of array, so V8 keeps its numbers unboxed.
import type { Bytes } from './bytes.js';
import { LONG_ARRAY } from './tags.js';

const SAMPLE = 8;

/** The words that each element needs: 1 for 32-bit integers, 2 for doubles, and 0 if this is no such array. */
export function widthOf(elements: readonly unknown[]): number {
  if (elements.length < LONG_ARRAY) return 0;
  // Turns most other arrays away before the loop can learn their kind.
  if (elements.slice(0, SAMPLE).some((element) => typeof element !== 'number')) return 0;
  let width = 1;
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i];
    if (typeof element !== 'number') return 0;
    if ((element | 0) !== element || Object.is(element, -0)) width = 2;
  }
  return width;
}

export function writeNumbers(
  numbers: readonly number[],
  width: number,
  { words, data }: Bytes,
  start: number,
): void {
  if (width === 1) words.set(numbers, start);
  else for (let i = 0; i < numbers.length; i++) data.setFloat64(start * 4 + i * 8, numbers[i]!, true);
}

export function readIntegers({ words }: Bytes, start: number, length: number): number[] {
  const integers = new Array<number>(length);
  for (let i = 0; i < length; i++) integers[i] = words[start + i]!;
  return integers;
}

export function readDoubles({ data }: Bytes, start: number, length: number): number[] {
  const doubles = new Array<number>(length);
  for (let i = 0; i < length; i++) doubles[i] = data.getFloat64(start * 4 + i * 8, true);
  return doubles;
}
