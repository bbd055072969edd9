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
export class Call {
  readonly task: TaskRef;
  readonly resolve: (value: unknown) => void;
  readonly reject: (reason: unknown) => void;
  record = NONE;
  slot = 0;
  /** Its place among the pinned calls, which a worker's replacement is told of in order. */
  turn = 0;
  settled = false;
  /** It was given shared memory, so it rejects only once its work has stopped. */
  shared = false;
  cancellation: { readonly reason: unknown } | undefined;
  timeout = 0;
  timer: NodeJS.Timeout | undefined;
  signal: AbortSignal | undefined;
  listener: CallListener | undefined;

  constructor(task: TaskRef, resolve: (value: unknown) => void, reject: (reason: unknown) => void) {
    this.task = task;
    this.resolve = resolve;
    this.reject = reject;
  }
}
