import type { MessagePort } from 'node:worker_threads';
import type { Modules } from './modules.js';

/** The key of the environment data through which a new worker gets its code and its `WorkerSetup`. */
export const LAUNCH_KEY = 'skua.worker';

export interface WorkerSetup extends Modules {
  readonly region: SharedArrayBuffer;
  readonly trace: SharedArrayBuffer | undefined;
  readonly tag: number;
  readonly threads: number;
  readonly cores: number;
  readonly concurrency: number;
  readonly eager: boolean;
  readonly backendUrl: string;
  readonly queues: unknown;
}

/** What the host knows of an export. Its position in the list is its id. */
export interface TaskInfo {
  readonly name: string;
  readonly generator: boolean;
  readonly builtin: boolean;
}

/** Messages on a worker's control port. Calls and results never pass here. */
export type ToWorker =
  { type: 'peer'; tag: number; port: MessagePort } | { type: 'start' } | { type: 'stop' } | { type: 'exit' };

export type ToHost =
  | { type: 'loaded'; tasks: TaskInfo[] }
  /** The module did not load, or a shutdown hook threw. The failure is encoded in the record. */
  | { type: 'failed'; record: number };
