import { NONE } from '../shared/queues.js';

export interface TaskRef {
  readonly id: number;
  readonly name: string;
  readonly generator: boolean;
}

/** For a call whose results come in parts. */
export interface CallListener {
  item(offset: number, value: unknown): void;
  /** Its record is gone, so no worker refers to anything of its any more. */
  released(): void;
}

/** The host's side of one submission. It can outlive its promise: a cancelled call may still be running. */
export interface Call {
  readonly task: TaskRef;
  readonly resolve: (value: unknown) => void;
  readonly reject: (reason: unknown) => void;
  record: number;
  slot: number;
  /** Its place among the pinned calls, which a worker's replacement is told of in order. */
  turn: number;
  settled: boolean;
  /** It was given shared memory, so it rejects only once its work has stopped. */
  shared: boolean;
  cancellation: { readonly reason: unknown } | undefined;
  timeout: number;
  timer: NodeJS.Timeout | undefined;
  signal: AbortSignal | undefined;
  listener: CallListener | undefined;
}

/** A literal, because a constructor that V8 does not inline goes through two builtins. */
export function createCall(task: TaskRef, resolve: Call['resolve'], reject: Call['reject']): Call {
  return {
    task,
    resolve,
    reject,
    record: NONE,
    slot: 0,
    turn: 0,
    settled: false,
    shared: false,
    cancellation: undefined,
    timeout: 0,
    timer: undefined,
    signal: undefined,
    listener: undefined,
  };
}
