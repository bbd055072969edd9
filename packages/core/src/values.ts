export { skuaError } from './errors.js';
