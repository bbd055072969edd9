// The encoding of values, for packages that store or send them outside a pool.
export { skuaError } from './errors.js';
export {
  Bytes,
  copy,
  copyThrown,
  decode,
  deepFreeze,
  type Encoded,
  encode,
  encodeArguments,
  encodeEach,
  encodeThrown,
  ListEncoder,
} from './values/codec.js';
export type { Copied } from './values/copied.js';
export { fromBytes, refuseAttachments, toBytes } from './values/standalone.js';
