import { expect, test } from 'vitest';
import { Codec } from '../src/values/codec.js';
import { USES_BEFORE_COMPILING } from '../src/values/shape-code.js';
import { ShapeTable } from '../src/values/shape-table.js';
import { deliver, nest, tabledRoute } from './values-routes.js';

const newCodec = () => new Codec(new ShapeTable(new Int32Array(2 ** 12)));
const often = (send, value) => Array.from({ length: USES_BEFORE_COMPILING + 2 }, () => send(value));

test('a shape that is used often is no longer spelled out', () => {
  const codec = newCodec();
  const sizes = often((value) => codec.encode(value).byteLength, { ['long name'.repeat(5)]: 1 });
  expect(sizes[0]).toBeGreaterThan(45);
  expect(sizes.at(-1)).toBe(12);
  expect(() => deliver(codec.encode({ ['long name'.repeat(5)]: 1 }))).toThrow(
    /not a value that Skua encoded/,
  );
});

test('values stay whole when the table is full, or a shape is too large for it', () => {
  const send = tabledRoute(2048);
  const wide = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`${i}`.padEnd(60, 'é'), i]));
  const value = [wide, ...Array.from({ length: 8 }, (_, i) => ({ [`kind${i}`]: i, of: 'record' }))];
  for (const arrived of often(send, value)) expect(JSON.stringify(arrived)).toBe(JSON.stringify(value));
});

test('a tabled shape keeps cycles and deep nesting', () => {
  const send = tabledRoute(2048);
  often(send, { loop: null });
  const record = { loop: null };
  record.loop = record;
  const arrived = send(record);
  expect(arrived.loop).toBe(arrived);
  const deep = nest(300, [1], (loop) => ({ loop }));
  expect(send(deep)).toStrictEqual(deep);
});
