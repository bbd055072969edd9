// For packages that store or send values outside a pool: the encoding, and the checks that a pool makes of a call.
export { skuaError } from './errors.js';
export { CLOSE_RULES, callRules, checkOptions, POOL_RULES } from './host/options.js';
export {
  Bytes,
  decode,
  type Encoded,
  encode,
  encodeArguments,
  encodeEach,
  encodeThrown,
  ListEncoder,
} from './values/codec.js';
export type { Copied } from './values/copied.js';
export { copy, copyThrown } from './values/copy.js';
export { deepFreeze } from './values/deep.js';
export { fromBytes, refuseAttachments, toBytes } from './values/standalone.js';
