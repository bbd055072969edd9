// Every way a value can travel. They must all agree.
import {
  Bytes,
  Codec,
  decode,
  type Encoded,
  encode,
  encodeArguments,
  encodeEach,
  ListEncoder,
} from '../src/values/codec.js';
import { copy, copyArguments } from '../src/values/copy.js';
import { ShapeTable } from '../src/values/shape-table.js';

const OFFSET = 24;

/** Goes through shared memory, and then spoils it, to show a result that still refers to it. */
export function deliver(encoded: Encoded, read = decode): any {
  const { byteLength, attachments } = encoded;
  const region = new Bytes(new SharedArrayBuffer(OFFSET + byteLength));
  encoded.writeTo(region, OFFSET);
  const value = read(region, OFFSET, byteLength, attachments);
  region.octets.fill(0xaa);
  return value;
}

/** Two threads' codecs on one table of that many bytes. Sends a value from one to the other. */
export function tabledRoute(bytes: number) {
  const words = new Int32Array(new SharedArrayBuffer(bytes));
  const [from, to] = [new Codec(new ShapeTable(words)), new Codec(new ShapeTable(words))];
  return (value: unknown) => deliver(from.encode(value), to.decode.bind(to));
}

export const routes = Object.entries<(value: any) => any>({
  encode: (value) => deliver(encode(value)),
  encodeArguments: (value) => deliver(encodeArguments([1, value]))[1],
  tabled: tabledRoute(2 ** 21),
  encodeEach: (value) => deliver(encodeEach([0, { a: 1 }, value, 0], 1, 3))[1],
  ListEncoder(value) {
    const list = new ListEncoder();
    list.add({ a: 1 });
    list.add(value);
    return deliver(list.finish())[1];
  },
  copy,
  copyArguments: (value) => copyArguments([1, value])[1],
});

export function nest(
  depth: number,
  innermost: unknown,
  wrap: (inner: any) => unknown = (next) => ({ next }),
) {
  let value = innermost;
  for (let i = 0; i < depth; i++) value = wrap(value);
  return value as any;
}
