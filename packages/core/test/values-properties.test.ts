import { deepStrictEqual } from 'node:assert';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeEach, ListEncoder } from '../src/values/codec.js';
import { deliver, nest, routes } from './values-routes.js';

const settings = { seed: 20_270_102, numRuns: 250 };

const codeUnit = fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit));
const latin1 = fc.integer({ min: 0, max: 0xff }).map((unit) => String.fromCharCode(unit));
const text = fc.oneof(
  fc.string({ unit: codeUnit, maxLength: 30, size: 'max' }),
  fc.tuple(fc.string({ unit: fc.oneof(latin1, latin1, codeUnit) }), fc.nat(200)).map(([s, n]) => s.repeat(n)),
);
const key = fc.oneof(fc.constantFrom('a', 'b', 'id', '0', '7', '', '__proto__', 'toString'), text);
const anything = fc.anything({
  key,
  values: [
    text,
    fc.double(),
    fc
      .tuple(
        fc.oneof(fc.integer(), fc.double(), text),
        fc.constantFrom(1, -0, 0.5, 2 ** 31, 'odd', undefined),
      )
      .map(([usual, other]) => new Array(200).fill(usual).with(100, other)),
    fc.integer(),
    fc.maxSafeInteger(),
    fc.bigInt(),
    fc.bigInt({ min: -(2n ** 64n), max: 2n ** 64n }),
    fc.date({ noInvalidDate: true }),
    fc.uint8Array({ maxLength: 1500, size: 'max' }),
    fc.constantFrom(null, undefined, true, false, -0, 2 ** 30, -(2 ** 30), -(2 ** 30) - 1, /a\/[\n]/giu),
  ],
  maxDepth: 3,
  withBoxedValues: true,
  withMap: true,
  withSet: true,
  withNullPrototype: true,
  withSparseArray: true,
  withTypedArray: true,
});

/** Unlike deep equality, this text shows the order of keys and members. */
const show = (value: unknown) => inspect(value, { depth: null, maxArrayLength: null });

/** Containers that refer to each other at random, by the indexes in `edges`. */
const graph = fc
  .array(fc.record({ kind: fc.nat(3), edges: fc.array(fc.nat(), { maxLength: 4 }) }), {
    minLength: 1,
    maxLength: 300,
    size: 'max',
  })
  .map((plan) => {
    const nodes: any[] = plan.map(({ kind }) => [{}, [], new Map(), new Set()][kind]);
    plan.forEach(({ edges }, from) => {
      const node = nodes[from];
      edges.forEach((edge, i) => {
        const to = nodes[edge % nodes.length];
        if (node instanceof Map) node.set(to, nodes[(edge + 1) % nodes.length]);
        else if (node instanceof Set) node.add(to);
        else node[Array.isArray(node) ? i : `k${i}`] = to;
      });
    });
    return nodes;
  });

function adjacency(nodes: any[]) {
  const numbers = new Map(nodes.map((node, i) => [node, i]));
  return nodes.map((node) => {
    const isCollection = node instanceof Map || node instanceof Set;
    const flat = isCollection ? [...node.keys(), ...node.values()] : Object.values(node);
    return [node.constructor.name, flat.map((child) => numbers.get(child))];
  });
}

describe.each(routes)('%s', (_, send) => {
  test('delivers what structuredClone does', () => {
    fc.assert(
      fc.property(anything, (value) => {
        const actual = send(value);
        const expected = structuredClone(value);
        deepStrictEqual(actual, expected);
        expect(show(actual)).toBe(show(expected));
      }),
      settings,
    );
  });

  test('does so at every depth', () => {
    fc.assert(
      fc.property(anything, fc.integer({ min: 58, max: 68 }), (value, depth) => {
        const nested = nest(depth, value);
        deepStrictEqual(send(nested), structuredClone(nested));
      }),
      { ...settings, numRuns: 80 },
    );
  });

  test('keeps cycles and repeated objects', () => {
    fc.assert(
      fc.property(graph, (nodes) => {
        const actual = send(nodes);
        expect(adjacency(actual)).toEqual(adjacency(nodes));
        expect(actual.some((node: object) => nodes.includes(node))).toBe(false);
      }),
      { ...settings, numRuns: 25 },
    );
  });
});

test('a list holds exactly the values that were accepted', () => {
  const list = new ListEncoder();
  fc.assert(
    fc.property(fc.array(fc.tuple(anything, fc.boolean())), (steps) => {
      for (const [value, spoiled] of steps) {
        if (spoiled) expect(() => list.add([value, new SharedArrayBuffer(1), () => {}])).toThrow(/function/);
        else list.add(value);
      }
      const accepted = steps.filter(([, spoiled]) => !spoiled).map(([value]) => value);
      const expected = accepted.map((value) => structuredClone(value));
      expect(list.length).toBe(accepted.length);
      const encoded = list.finish();
      expect(encoded.attachments).toEqual([]);
      deepStrictEqual(deliver(encodeEach(accepted, 0, accepted.length)), expected);
      deepStrictEqual(deliver(encoded), expected);
    }),
    { ...settings, numRuns: 100 },
  );
});
