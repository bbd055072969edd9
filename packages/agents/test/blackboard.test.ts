import { Blackboard } from '@skua/agents';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const small = () => Blackboard.create({ bytes: 64 * 1024 });
const coded = (code: string) => expect.objectContaining({ code });

/** Sets `prefix0`, `prefix1`… until the board is full, and returns how many fitted. */
function fill(board: Blackboard, prefix: string): number {
  let count = 0;
  expect(() => {
    for (;;) {
      board.set(prefix + count, count);
      count++;
    }
  }).toThrow(coded('ERR_SKUA_BOARD_FULL'));
  return count;
}

test('behaves as a Map of copies under any sequence of operations', () => {
  const key = fc.oneof(
    fc.constantFrom('', 'a', 'a\0', '__proto__', '\ud800', `${'k'.repeat(99)}1`, `${'k'.repeat(99)}2`),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const value = fc.oneof(
    fc.double(),
    fc.string({ maxLength: 600, size: 'max' }),
    fc.anything({ maxDepth: 2, withBigInt: true, withMap: true, withTypedArray: true }),
  );
  const name = fc.constantFrom('set', 'delete', 'add', 'update', 'swap', 'miss');
  const operations = fc.array(fc.tuple(name, key, value, fc.double()), { size: 'medium' });
  fc.assert(
    fc.property(operations, (operations) => {
      const board = Blackboard.create({ bytes: 2 ** 18 });
      const map = new Map();
      for (const [name, key, value, amount] of operations) {
        const old = map.get(key);
        if (name === 'set') board.set(key, value);
        if (name === 'swap') expect(board.compareAndSet(key, old, value)).toBe(true);
        if (name === 'set' || name === 'swap') map.set(key, structuredClone(value));
        if (name === 'miss') expect(board.compareAndSet(key, [old], value)).toBe(false);
        if (name === 'delete') expect(board.delete(key)).toBe(map.delete(key));
        if (name === 'update') map.set(key, structuredClone(board.update(key, (seen) => [seen])));
        if (name === 'update') expect(map.get(key)).toEqual([old]);
        if (name === 'add' && (typeof old === 'number' || !map.has(key))) {
          map.set(key, (old ?? 0) + amount);
          expect(board.add(key, amount)).toBe(map.get(key));
        }
        expect([board.has(key), board.get(key)]).toEqual([map.has(key), map.get(key)]);
      }
      const other = Blackboard.attach(board.buffer);
      for (const [key, value] of map) expect(other.get(key)).toEqual(value);
    }),
    { seed: 5, numRuns: 60 },
  );
});

test('no NaN is mistaken for a stored value or a missing key', () => {
  const board = small();
  const [odd] = new Float64Array(new BigUint64Array([0xfff8000000000100n]).buffer);
  board.set('odd', odd);
  board.set('sum', Infinity);
  board.add('sum', -Infinity);
  expect([board.get('odd'), board.get('sum')]).toEqual([NaN, NaN]);
  expect(board.compareAndSet('sum', NaN, -0)).toBe(true);
  expect(board.compareAndSet('sum', 0, 1)).toBe(false);
});

test('a value of megabytes arrives whole', () => {
  const board = Blackboard.create({ bytes: 2 ** 23 });
  const text = 'añb€'.repeat(300_000);
  for (let i = 0; i < 5; i++) board.set('text', text + i);
  expect(board.get('text') === `${text}4`).toBe(true);
});

test('update runs again if the key changed meanwhile', () => {
  const board = small();
  board.set('key', 'old');
  const seen = [];
  const result = board.update('key', (value) => {
    if (seen.push(value) === 1) board.set('key', 'new');
    return `${value}!`;
  });
  expect([seen, result, board.get('key')]).toEqual([['old', 'new'], 'new!', 'new!']);
});

test('a handle that has used many numbers sees what another does to them', () => {
  const board = Blackboard.create({ bytes: 2 ** 20 });
  const other = Blackboard.attach(board.buffer);
  const keys = Array.from({ length: 6000 }, (_, i) => `key ${i}`);
  for (let round = 0; round < 3; round++) for (const key of keys) board.add(key, 1);
  const changes = [
    [(key) => other.add(key, 4), 7],
    [(key) => other.set(key, 'text'), 'text'],
    [(key) => other.delete(key), undefined],
    [(key) => other.delete(key) && other.set(`new ${key}`, 3), undefined],
  ];
  for (const [i, key] of keys.entries()) changes[i % 4][0](key);
  expect(keys.map((key) => board.get(key))).toEqual(keys.map((_, i) => changes[i % 4][1]));
  for (const [i, key] of keys.entries()) board.set(key, i);
  expect(keys.map((key) => other.get(key))).toEqual([...keys.keys()]);
  expect(keys.filter((key) => other.get(`new ${key}`) === 3)).toHaveLength(keys.length / 4);
});

describe('in fixed memory', () => {
  test('values of every size and ever-new keys come and go, and all the room comes back', () => {
    const board = small();
    const room = fill(small(), 'n');
    for (let i = 0; i < 30_000; i++) {
      board.set('value', 'x'.repeat((i * 37) % 3000));
      board.set(`key ${i}`, { i });
      board.delete(`key ${i - 20}`);
    }
    board.delete('value');
    for (let i = 29_980; i < 30_000; i++) expect(board.delete(`key ${i}`)).toBe(true);
    expect(fill(board, 'n')).toBe(room);
  });

  test('on a full board, deleting any key makes room for another', () => {
    const board = small();
    for (let i = fill(board, 'n') - 1; i >= 0; i--) {
      board.delete(`n${i}`);
      expect(board.add(`m${i}`, 1)).toBe(1);
    }
  });

  test('a full board refuses what needs room, keeps its contents and recovers', () => {
    const board = small();
    board.set('text', 'kept');
    const count = fill(board, 'n');
    expect(count).toBeGreaterThan(700);
    expect(() => board.set('text', 'lost')).toThrow(coded('ERR_SKUA_BOARD_FULL'));
    expect(() => board.add('new', 1)).toThrow(coded('ERR_SKUA_BOARD_FULL'));
    expect([board.get('text'), board.has('new')]).toEqual(['kept', false]);
    for (let i = 0; i < count; i++) expect(board.add(`n${i}`, 0.5)).toBe(i + 0.5);

    // One chunk is room for a value but not for its key, and a refused write must give it back.
    board.delete('n0');
    expect(() => board.set('new', 'value')).toThrow(coded('ERR_SKUA_BOARD_FULL'));
    expect(() => board.set('text', 'x'.repeat(200))).toThrow(coded('ERR_SKUA_BOARD_FULL'));
    board.set('n0', 0);

    for (let i = 0; i < count; i += 2) board.delete(`n${i}`);
    board.set('text', 'x'.repeat(20_000));
    expect(board.get('text')).toHaveLength(20_000);
  });
});

test.each([
  ['no size', () => Blackboard.create(), 'ERR_SKUA_INVALID_OPTION'],
  ['a tiny size', () => Blackboard.create({ bytes: 100 }), 'ERR_SKUA_INVALID_OPTION'],
  ['a huge size', () => Blackboard.create({ bytes: 2 ** 31 }), 'ERR_SKUA_INVALID_OPTION'],
  ['other memory', () => Blackboard.attach(new SharedArrayBuffer(2 ** 16)), 'ERR_SKUA_INVALID_ARGUMENT'],
  ['a board for its buffer', (board) => Blackboard.attach(board), 'ERR_SKUA_INVALID_ARGUMENT'],
  ['a number as key', (board) => board.get(1), 'ERR_SKUA_INVALID_ARGUMENT'],
  ['a long key', (board) => board.set('k'.repeat(4097), 1), 'ERR_SKUA_LIMIT'],
  ['adding text', (board) => board.add('n', '1'), 'ERR_SKUA_INVALID_ARGUMENT'],
  ['adding to text', (board) => board.add('key', 1), 'ERR_SKUA_INVALID_ARGUMENT'],
  ['an update without a function', (board) => board.update('key', 1), 'ERR_SKUA_INVALID_ARGUMENT'],
  ['an async update', (board) => board.update('key', async () => 1), 'ERR_SKUA_NOT_COPYABLE'],
  ['a function', (board) => board.set('key', { f() {} }), 'ERR_SKUA_NOT_COPYABLE'],
  ['shared memory', (board) => board.set('key', [board.buffer]), 'ERR_SKUA_NOT_COPYABLE'],
])('refuses %s and is unharmed', (_, misuse, code) => {
  const board = small();
  board.set('key', 'kept');
  // More often than the board has slots, so that a slot lost on the way out would show.
  for (let i = 0; i < 70; i++) expect(() => misuse(board)).toThrow(coded(code));
  expect(board.get('key')).toBe('kept');
});
