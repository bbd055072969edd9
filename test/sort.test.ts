import { parallelSort, sharedArray } from '@skua/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { backends } from './support/backends.js';

const TYPES = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array, Reflect.get(globalThis, 'Float16Array')],
].filter(Boolean);
const SPECIAL = [
  Number.NaN,
  -0,
  0,
  Number.POSITIVE_INFINITY,
  Number.NEGATIVE_INFINITY,
  -1,
  1,
  Number.MIN_VALUE,
];

function randomWords(seed: number): () => number {
  let state = seed | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
  };
}

function fillWith(array: any, value: (index: number) => number): void {
  const big = typeof array[0] === 'bigint';
  for (let i = 0; i < array.length; i++) array[i] = big ? BigInt(value(i) | 0) : value(i);
}

/** Every bit pattern, so also NaNs of either sign. */
function fillBits(array: any, random: () => number): void {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  for (let i = 0; i < bytes.length; i++) bytes[i] = random();
}

const PATTERNS: Record<string, (array: any, random: () => number) => void> = {
  bits: fillBits,
  special: (array, random) => fillWith(array, () => SPECIAL[random() & 7]),
  few: (array, random) => fillWith(array, () => random() % 50),
  // Doubles that differ only in their low word, on both sides of zero.
  close: (array, random) => fillWith(array, (i) => (i % 2 ? 1 : -1) * (1 + Math.abs(random()) * 2 ** -52)),
  outlier: (array, random) => fillWith(array, (i) => (i === 5 ? -(2 ** 31) : random() >>> 14)),
  equal: (array) => fillWith(array, () => 7),
  ascending: (array) => fillWith(array, (i) => i - 1000),
  descending: (array) => fillWith(array, (i) => 1000 - i),
  almost: (array) => fillWith(array, (i) => (i + 1) % array.length),
};

/** Sorts the middle of a larger array, and compares all of that with what the built-in sort makes of it. */
async function check(sort: (array: any) => unknown, Type: any, length: number, pattern: string, seed = 1) {
  const whole = sharedArray(Type, length + 2).fill(Type.name.startsWith('Big') ? 3n : 3);
  PATTERNS[pattern](whole.subarray(1, -1), randomWords(seed));
  const expected = whole.slice();
  expected.subarray(1, -1).sort();
  await sort(whole.subarray(1, -1));
  const wrong = expected.findIndex((value: unknown, i: number) => !Object.is(value, whole[i]));
  expect(wrong, `${length} of ${Type.name}, ${pattern}`).toBe(-1);
}

describe('outside a pool', () => {
  test.each(TYPES.map((Type) => [Type.name, Type]))('sorts a %s like the built-in sort', async (_, Type) => {
    for (const pattern in PATTERNS) await check(parallelSort, Type, 70_001, pattern);
  });

  test('does so at any length', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...TYPES),
        fc.nat(80_000),
        fc.constantFrom(...Object.keys(PATTERNS)),
        fc.integer(),
        (...input) => check(parallelSort, ...input),
      ),
      { seed: 7, numRuns: 60 },
    ));

  test('refuses what is not a shared typed array', () => {
    const failure = (code: string) => expect.objectContaining({ code });
    expect(() => parallelSort(new Float64Array(2))).toThrow(failure('ERR_SKUA_NOT_SHARED'));
    for (const other of [[2, 1], undefined, new DataView(new SharedArrayBuffer(2))]) {
      expect(() => parallelSort(other)).toThrow(failure('ERR_SKUA_INVALID_ARGUMENT'));
    }
  });
});

describe.each(backends)('on $name', ({ share }) => {
  const pool = share(new URL('./sort-tasks.mjs', import.meta.url), { threads: 3 });
  const sort = async (array: unknown) => (await pool()).tasks.sort(array);

  test('sorts every type', async () => {
    for (const Type of TYPES) await check(sort, Type, 200_003, 'bits');
  });

  test('sorts skewed input', async () => {
    for (const Type of [Float64Array, BigInt64Array, Int32Array]) {
      for (const pattern of ['special', 'close', 'outlier', 'almost'])
        await check(sort, Type, 300_001, pattern);
    }
  });

  test('sorts two arrays at once', () =>
    check(
      (first) =>
        check(
          async (second) => (await pool()).tasks.sortBoth(first, second),
          Float32Array,
          200_000,
          'bits',
          5,
        ),
      Float64Array,
      200_000,
      'bits',
    ));

  test('refuses an array that is not shared', async () => {
    await expect(sort(new Int32Array(2))).rejects.toMatchObject({ code: 'ERR_SKUA_NOT_SHARED' });
  });
});
