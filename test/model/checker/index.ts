export { type Coverage, explore, type Outcome, type Scenario, Violation } from './explore.js';
export { isLinearizable, type Operation } from './linearizable.js';
export type { Memory, Timed } from './memory.js';
export { type Edit, loadSource } from './source.js';
export { verify } from './verify.js';
