/** What Skua and its peers have in common, for the workloads that all of them run through the same code. */

export interface CallerOptions {
  /** The task module. By default, the contender's full one. */
  readonly module?: URL;
  /** How many async calls a worker may have in flight. */
  readonly concurrency?: number;
  /** Calls are tiny and even, so a peer does best to post them to its workers without waiting for results. */
  readonly pipelined?: boolean;
}

export interface Caller {
  /** Calls a task of one argument. */
  call<Result = unknown>(name: string, value: unknown): Promise<Result>;
  close(): Promise<unknown>;
  /** What was set for this workload beyond the contender's usual settings. */
  readonly settings?: string | undefined;
}
