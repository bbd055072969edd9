export type { SkuaError, SkuaErrorCode } from './errors.js';
