export type { SkuaError, SkuaErrorCode } from './errors.js';
export type {
  CallOptions,
  CloseOptions,
  IterateOptions,
  MapOptions,
  MapStreamOptions,
  PoolOptions,
  Priority,
} from './host/options.js';
export type {
  ArgumentsOf,
  Pool,
  PoolStats,
  ResultOf,
  TaskName,
  Tasks,
  WorkerStats,
} from './host/pool-interface.js';
export type { Trace, TraceEvent } from './host/trace.js';
export * from './task/public.js';
export type { TaskContext } from './task/scheduler.js';
export type { Copied } from './values/copied.js';
