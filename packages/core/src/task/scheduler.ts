import type { Constant } from './constant.js';
import type { Frame, TaskFunction } from './frames.js';

/** What `currentTask()` returns. */
export interface TaskContext {
  /** Aborts when the task is cancelled. Its listeners run only when the thread is free, so loops poll `cancelled`. */
  readonly signal: AbortSignal;
  readonly cancelled: boolean;
  /** The index of the worker that runs the task; 0 outside a pool. */
  readonly worker: number;
}

/** A call, spawn or stolen fork that this thread runs. Forks that stay on the thread are part of it. */
export interface Scope {
  readonly context: TaskContext;
  throwIfCancelled(): void;
  /** Keeps the scope from ending until `release`. */
  hold(): void;
  release(): void;
  /** Makes the scope fail, unless it has already. */
  fail(error: unknown): void;
  readonly failed: boolean;
}

/** What the functions of a task need from their thread. A worker provides it; sequential.ts stands in elsewhere. */
export interface Scheduler {
  readonly threads: number;
  /** The scope of code that has resumed from an `await`, or that belongs to no task. */
  ambientScope(): Scope;
  /** Throws unless `fn` may be given to `operation`. True if the answer holds for every scope. */
  checkTask(fn: TaskFunction, operation: string): boolean;
  /** Runs when a fork reaches the beat: publishes forks, sets the next beat, notices cancellation. */
  onBeat(scope: Scope): void;
  /** Around a join on the slow path: before the fork runs on this thread, and at the end. */
  beforeRunning(): void;
  afterJoin(): void;
  /** Takes back a published fork. False if a thief has it. */
  reclaim(frame: Frame): boolean;
  /** Asks the thief of a fork to stop. */
  interrupt(frame: Frame): void;
  /** Returns once a stolen fork has settled or has been given back. `work` runs something else, if it can. */
  waitFor(frame: Frame, work: () => boolean): void;
  /** A fork with an entry in the deque has left the stack, from the top or from below it. */
  forgetEntry(wasTop: boolean): void;
  releaseConstant(constant: Constant): void;
  spawn(scope: Scope, fn: TaskFunction, args: unknown[]): Promise<unknown>;
  /** Calls back when other queued work has had its turn. */
  afterOthers(callback: () => void): void;
  onShutdown(hook: () => unknown): void;
}
