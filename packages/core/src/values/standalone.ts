// Values as bytes alone, for a store or a network, where nothing can travel beside them.
import { types } from 'node:util';
import { skuaError } from '../errors.js';
import { Bytes, cloneBytes } from './bytes.js';
import { decode } from './codec.js';
import { type Encoded, NO_ATTACHMENTS } from './output.js';

/** Throws `ERR_SKUA_NOT_COPYABLE` unless the bytes are all there is. `destination` ends "cannot be …". */
export function refuseAttachments(encoded: Encoded, destination: string): Encoded {
  const [attachment] = encoded.attachments;
  if (attachment === undefined) return encoded;
  const [what, remedy] = types.isSharedArrayBuffer(attachment)
    ? ['Shared memory', 'Copy it to an ordinary typed array first']
    : [`An object of type ${attachment.constructor.name}`, 'Pass its bytes or its plain data instead'];
  throw skuaError('ERR_SKUA_NOT_COPYABLE', `${what} cannot be ${destination}. ${remedy}.`);
}

export function toBytes(encoded: Encoded): Uint8Array<ArrayBuffer> {
  const buffer = new ArrayBuffer(encoded.byteLength);
  encoded.writeTo(new Bytes(buffer), 0);
  return new Uint8Array(buffer);
}

export function fromBytes(bytes: Uint8Array, attachments: readonly object[] = NO_ATTACHMENTS): unknown {
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : cloneBytes(bytes);
  return decode(new Bytes(aligned.buffer), aligned.byteOffset, aligned.length, attachments);
}
