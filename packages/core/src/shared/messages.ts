import type { MessagePort } from 'node:worker_threads';
import type { Modules } from './modules.js';

/** The key of the environment data that marks a thread as a worker until its bootstrap runs. */
export const LAUNCH_KEY = 'skua.launch';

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

/** V8's compiled form of the worker's code, for all the workers of a thread's pools. See host/bootstrap.ts. */
export interface CodeCache {
  readonly size: Int32Array;
  readonly bytes: Uint8Array;
}

/** A worker's first message. */
export interface Orders {
  readonly setup: WorkerSetup;
  /** The text of `worker.ts` and all that it imports, in UTF-8. */
  readonly code: SharedArrayBuffer;
  readonly cache: CodeCache | undefined;
  /** A port of Skua's own, which leaves `parentPort` to the tasks. */
  readonly control: MessagePort;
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
