import { deepStrictEqual } from 'node:assert';
import { createHash, createSecretKey, webcrypto } from 'node:crypto';
import { openAsBlob } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { encode, encodeArguments, encodeEach, ListEncoder } from '../src/values/codec.js';
import { copyArguments } from '../src/values/copy.js';
import { deepFreeze, holdsPrivateMemory } from '../src/values/deep.js';
import { USES_BEFORE_COMPILING } from '../src/values/shape-code.js';
import { fromBytes, refuseAttachments, toBytes } from '../src/values.js';
import { deliver, nest, routes } from './values-routes.js';

const refusal = (text: string) =>
  expect.objectContaining({ code: 'ERR_SKUA_NOT_COPYABLE', message: expect.stringContaining(text) });

describe.each(routes)('%s', (_, send) => {
  test('agrees with structuredClone on the odd cases', () => {
    class Point {
      x = 1;
      get y() {
        return 2;
      }
      get [Symbol.toStringTag]() {
        return 'Point';
      }
    }
    const cases = [
      JSON.parse('{"__proto__": {"polluted": 1}, "constructor": 2}'),
      Object.assign(new Array(3), { 0: 'a', 2: 'c', named: 1 }),
      Object.assign([1, 2], { named: undefined }),
      Object.assign([1], { [Symbol.iterator]: undefined }),
      Object.assign(new Array(100).fill('a'), { [Symbol.iterator]: undefined }),
      Object.setPrototypeOf([1, 2], null),
      Object.defineProperty([1, 2], 0, { enumerable: false }),
      ...[254, 255, 256].map((length) => Array.from({ length }, (_, i) => `${i}`)),
      new Set(Array.from({ length: 255 }, (_, i) => i)),
      Object.assign(new Array(5000).fill(0.5), { named: 1 }),
      Object.assign(new Array(5000).fill(1, 1), { named: 1 }),
      Object.assign([], { [2 ** 32 - 2]: 'last' }),
      /(?<word>b)/.exec('abc'),
      Object.defineProperty({ [Symbol('key')]: 1 }, 'hidden', { value: 1 }),
      Object.create({ inherited: 1 }),
      Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`key${i}`, { [`own${i}`]: i }])),
      new Point(),
      new (class extends Map {})([[1, 2]]),
      new (class extends Array {})(2).fill(1),
      new (class extends Int16Array {})(2),
      runInNewContext('({ list: [1], map: new Map([[1, new Date(5)]]), bytes: new Uint8Array(2) })'),
      '\ud800'.repeat(1000),
      new DataView(new ArrayBuffer(3)),
      new Float32Array(0),
    ];
    for (const value of cases) deepStrictEqual(send(value), structuredClone(value));
    expect(send(new Date(Number.NaN)).getTime()).toBeNaN();
    expect(send(new ArrayBuffer(2, { maxByteLength: 9 })).maxByteLength).toBe(9);
  });

  test('a Buffer stays one, and a private view brings only its own bytes', () => {
    for (const size of [5, 100_001]) {
      const whole = Buffer.alloc(size + 10, 'abc');
      for (const view of [whole.subarray(3, 3 + size), new Uint8Array(whole.buffer, 3, size)]) {
        const arrived = send(view);
        deepStrictEqual(arrived, view);
        expect(arrived.buffer.byteLength).toBe(size);
      }
    }
  });

  test('shared memory stays shared at any depth', () => {
    const buffer = new SharedArrayBuffer(64);
    const views = [new Int32Array(buffer, 8, 2), Buffer.from(buffer, 8, 4), new DataView(buffer, 8)];
    const arrived = send({ in: new Map([[1, Object.assign(new Error(), { views, buffer })]]) }).in.get(1);
    new Int32Array(buffer)[2] = 7;
    deepStrictEqual(arrived.views, views);
    expect(arrived.buffer).toBe(buffer);
  });

  test('a view follows a growing buffer only if it did before', () => {
    const buffer = new SharedArrayBuffer(8, { maxByteLength: 16 });
    const arrived = send([new Uint8Array(buffer), new Uint8Array(buffer, 0, 8)]);
    buffer.grow(16);
    expect(arrived.map((view: Uint8Array) => view.length)).toEqual([16, 8]);
  });

  test('host objects arrive whole', async () => {
    const key = createSecretKey(Buffer.from('secret'));
    const arrived = send({
      key,
      blob: new Blob(['text'], { type: 'text/plain' }),
      cryptoKey: await webcrypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, true, ['encrypt']),
      module: new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])),
      memory: new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }),
    });
    expect(arrived.key.equals(key)).toBe(true);
    expect([await arrived.blob.text(), arrived.blob.type]).toEqual(['text', 'text/plain']);
    expect(arrived.cryptoKey.usages).toEqual(['encrypt']);
    expect(arrived.module).toBeInstanceOf(WebAssembly.Module);
    expect(arrived.memory.buffer).toBeInstanceOf(SharedArrayBuffer);
  });

  test('what cannot arrive whole is refused, with the way to it', async () => {
    const detached = new Uint8Array(8);
    structuredClone(detached.buffer, { transfer: [detached.buffer] });
    const cases = [
      () => {},
      Symbol('s'),
      Object(Symbol('s')),
      new Proxy({}, {}),
      new Proxy([], {}),
      Promise.resolve(),
      new WeakMap(),
      new WeakRef({}),
      new Map().keys(),
      (function* () {})(),
      new URL('file:///a'),
      new URLSearchParams('a=1'),
      new Headers(),
      new AbortController().signal,
      new Intl.Collator(),
      new MessageChannel().port1,
      new ReadableStream(),
      new WebAssembly.Memory({ initial: 0 }),
      createHash('sha256'),
      await openAsBlob(import.meta.filename),
      detached,
      detached.buffer,
    ];
    for (const [i, bad] of cases.entries()) {
      const value = { list: [0, new Map([['a key', { bad }]])] };
      expect(() => send(value), `case ${i}`).toThrow(refusal('.list[1].get("a key").bad'));
    }
    expect(send({ list: [1] })).toEqual({ list: [1] });
  });

  test('a getter runs once, may copy values itself, and its error passes through', () => {
    let calls = 0;
    const value = {
      before: { a: 1 },
      get inner() {
        calls++;
        return send({ a: 'x'.repeat(2000) });
      },
      after: { a: 3 },
    };
    expect(send(value)).toEqual({ before: { a: 1 }, inner: { a: 'x'.repeat(2000) }, after: { a: 3 } });
    expect(calls).toBe(1);
    expect(() => send(Object.defineProperty({}, 'x', { enumerable: true, get: () => BigInt('z') }))).toThrow(
      SyntaxError,
    );
  });

  test('nesting is not limited by the stack', () => {
    let value = send(nest(30_000, 'end', (inner) => [new Map([[0, { inner }]])]));
    for (let i = 0; i < 30_000; i++) value = value[0].get(0).inner;
    expect(value).toBe('end');
  });

  test('a stack overflow at any point leaves nothing behind', () => {
    const value = { a: [{ b: 'c' }], d: new Set([1.5]) };
    const descend = (): unknown => {
      try {
        return descend();
      } catch {
        return send(value);
      }
    };
    expect(descend()).toEqual(value);
    expect(send(value)).toEqual(value);
  });
});

describe('a shape that has been met often enough to be compiled', () => {
  const send = (value) => deliver(encode(value));
  const often = (value) => {
    for (let i = 0; i <= USES_BEFORE_COMPILING; i++) send(value);
  };

  test('takes any keys as text, in order', () => {
    const keys = ['"]); throw 1; //', '\\', '\u2028', '\ud800', '', 'a b', '1', '0', 'reader'];
    const record = Object.fromEntries(keys.map((key, i) => [key, i % 2 ? { key } : -0]));
    often(record);
    expect(Object.entries(send(record))).toStrictEqual(Object.entries(record));
  });

  test('still keeps cycles, repeats and deep nesting', () => {
    often({ self: null, twin: null });
    const record = { self: null, twin: { self: 1, twin: 2 } };
    record.self = record;
    const [first, second] = send([record, record.twin]);
    expect(first.self).toBe(first);
    expect(first.twin).toBe(second);
    const deep = nest(300, [1], (self) => ({ self, twin: [] }));
    expect(send(deep)).toStrictEqual(deep);
  });

  test('still reads a getter once, and says where a value cannot be copied', () => {
    often({ first: 0, second: 0 });
    let reads = 0;
    const counting = {
      get first() {
        return ++reads;
      },
      second: 0,
    };
    expect(send(counting)).toStrictEqual({ first: 1, second: 0 });
    expect(() => send({ first: 0, second() {} })).toThrow(/value\.second/);
  });
});

test('arguments share objects, and the items of a list do not', () => {
  const item = {};
  for (const [a, b] of [deliver(encodeArguments([item, item])), copyArguments([item, item])])
    expect(a).toBe(b);
  const [a, b] = deliver(encodeEach([item, item], 0, 2));
  expect(a).not.toBe(b);
});

test('each shared buffer is attached once', () => {
  const buffer = new SharedArrayBuffer(8);
  const { attachments } = encodeEach([new Uint8Array(buffer), [buffer, new Int32Array(buffer)]], 0, 2);
  expect(attachments).toHaveLength(1);
  expect(attachments[0]).toBe(buffer);
  expect(encode({}).attachments).toHaveLength(0);
});

test('moved objects are attached, not copied', () => {
  const buffer = new ArrayBuffer(4096);
  const { port1 } = new MessageChannel();
  const encoded = encode({ view: new Int16Array(buffer, 6, 2), buffer, port1 }, [buffer, port1]);
  expect(encoded.byteLength).toBeLessThan(200);
  const arrived = deliver(encoded);
  expect([arrived.view.byteOffset, arrived.view.length]).toEqual([6, 2]);
  expect(arrived.view.buffer).toBe(buffer);
  expect(arrived.buffer).toBe(buffer);
  expect(arrived.port1).toBe(port1);
});

test('a list takes each value as it was when added', () => {
  const list = new ListEncoder();
  const item = { n: 1, bytes: new Uint8Array(5000) };
  list.add(item);
  item.n = item.bytes[0] = 2;
  list.add(item);
  const encoded = list.finish();
  list.add(deliver(encode(item)));
  expect(deliver(encoded).map(({ n, bytes }: typeof item) => [n, bytes[0]])).toEqual([
    [1, 0],
    [2, 2],
  ]);
  expect(deliver(list.finish())).toHaveLength(1);
});

test('256 MiB go straight to the target', () => {
  const bytes = new Uint8Array(2 ** 28);
  bytes[2 ** 28 - 1] = 9;
  const before = process.memoryUsage().arrayBuffers;
  const encoded = encode({ bytes });
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 24);
  expect(deliver(encoded).bytes.at(-1)).toBe(9);
});

test('deepFreeze stops every change but those to binary data', () => {
  const value = deepFreeze({
    list: [{ n: 1 }],
    map: new Map([[1, { n: 1 }]]),
    set: new Set(),
    date: new Date(0),
    bytes: new Uint8Array(1),
    pattern: /a/g,
  });
  const changes = [
    () => value.list.pop(),
    () => value.list[0].n++,
    () => value.map.get(1)!.n++,
    () => value.map.clear(),
    () => value.set.add(1),
    () => value.date.setFullYear(2000),
  ];
  for (const change of changes) expect(change).toThrow(TypeError);
  expect(++value.bytes[0]).toBe(1);
  expect('aa'.replace(value.pattern, 'b')).toBe('bb');
  expect(deliver(encode(value)).map.set(2, 2).size).toBe(2);
});

test('holdsPrivateMemory looks at any depth', () => {
  const cyclic: any = { shared: new Int8Array(new SharedArrayBuffer(1)) };
  cyclic.self = cyclic;
  expect([1, null, cyclic].map(holdsPrivateMemory)).toEqual([false, false, false]);
  for (const memory of [new ArrayBuffer(1), Buffer.alloc(1)]) {
    expect(holdsPrivateMemory(nest(20_000, new Map([[1, [memory]]])))).toBe(true);
  }
});

test('bytes alone carry a value, from any alignment, but not shared memory', () => {
  const value = { text: 'é'.repeat(600), n: 1.5 };
  const padded = Buffer.concat([Buffer.alloc(1), toBytes(refuseAttachments(encode(value), 'stored'))]);
  expect(fromBytes(padded.subarray(1))).toEqual(value);
  expect(() => refuseAttachments(encode([new SharedArrayBuffer(1)]), 'stored')).toThrow(
    refusal('Shared memory cannot be stored'),
  );
});
