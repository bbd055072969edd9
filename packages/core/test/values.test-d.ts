import { expectTypeOf } from 'vitest';
import type { Copied } from '../src/values/copied.js';

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
interface Tree {
  readonly value: number;
  label?: string;
  nothing: undefined;
  extra: unknown;
  children: Tree[];
}
declare class Point {
  x: number;
  next?: Point;
  norm(): number;
}
type Kept = {
  id: string & { brand: 'id' };
  pair: [a: number, b?: string];
  rest: [string, ...number[]];
  list: readonly Date[];
  union: { kind: 'a'; n: 1 } | { kind: 'b' } | null;
  bytes: Buffer;
  view: Float64Array<SharedArrayBuffer>;
  map: ReadonlyMap<string, Set<RegExp>>;
  table: Record<string, bigint>;
  blob: Blob;
};

expectTypeOf<Copied<void>>().toBeVoid();
expectTypeOf<Copied<unknown>>().toBeUnknown();
expectTypeOf<Copied<Kept>>().toEqualTypeOf<Kept>();
expectTypeOf<Copied<[]>>().toEqualTypeOf<[]>();
expectTypeOf<Copied<[number?]>>().toEqualTypeOf<[number?]>();
expectTypeOf<Copied<Tree>>().toExtend<Tree>();
expectTypeOf<Copied<Json>>().toExtend<Json>();
expectTypeOf<Copied<TypeError & { code: 1 }>>().toExtend<Error & { code: 1 }>();
expectTypeOf<keyof Copied<Point>>().toEqualTypeOf<'x' | 'next'>();
expectTypeOf<Copied<Map<1, Point[]>>>().toEqualTypeOf<Map<1, Copied<Point>[]>>();
expectTypeOf<Copied<() => void>>().toBeNever();
