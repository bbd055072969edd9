export { skuaError } from './errors.js';
export { type CreatePool, poolFactory } from './host/create-pool.js';
export * from './index.js';
export type {
  Attach,
  Backend,
  HostQueues,
  Injector,
  Owner,
  QueueShape,
  Thief,
  WorkerQueues,
} from './shared/queues.js';
export { NONE } from './shared/queues.js';
