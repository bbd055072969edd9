import { inspect } from 'node:util';
import { skuaError } from '@skua/core/values';
import { MAX_BYTES } from './heap.js';

export const MIN_BYTES = 64 * 1024;

/** Makes the buffer that a `bytes` option asks for. `owner` names what it is for. */
export function allocate(bytes: number, owner: string): SharedArrayBuffer {
  if (Number.isInteger(bytes) && bytes >= MIN_BYTES && bytes <= MAX_BYTES) {
    return new SharedArrayBuffer(bytes - (bytes % BigInt64Array.BYTES_PER_ELEMENT));
  }
  throw skuaError(
    'ERR_SKUA_INVALID_OPTION',
    `The \`bytes\` of ${owner} must be an integer from ${MIN_BYTES} to ${MAX_BYTES}, not ${inspect(bytes)}.`,
  );
}
