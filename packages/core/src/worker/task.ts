import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers';
import { nameTask, skuaError } from '../errors.js';
import { CANCEL_EPOCH, Counter, Field, Thread, threadOf } from '../shared/layout.js';
import type { Borrowed } from '../shared/payloads.js';
import { addressOf, Cancel, KIND_MASK, Kind } from '../shared/records.js';
import { Slots } from '../shared/slots.js';
import { forksMade } from '../task/handles.js';
import { detach, takeTransfers } from '../task/memory.js';
import type { Scope, TaskContext } from '../task/scheduler.js';
import { copy, copyThrown } from '../values/copy.js';
import { block, counters, me, payloads, records, setup, sleep, words } from './context.js';
import { emptyHand } from './in-hand.js';
import { protectLogs } from './logs.js';
import { sendOutcome } from './outcomes.js';
import { tasks } from './registry.js';
import { interceptRejections, SpawnFailures } from './rejections.js';
import { trimStack } from './stack-traces.js';
import { requestTurn, turns } from './turns.js';

/** Carries the task across `await`. Only tasks declared `async` use it, since it slows promises down. */
export const asyncContext = new AsyncLocalStorage<Task>();

/** Tasks that are waiting for something, with the worker free to do other work. */
export const suspended = new Slots<Task>();
/** Tasks that want to hear of their cancellation. */
export const watching = new Set<Task>();

export function hasFreeSlot(): boolean {
  return words[block + Thread.RUNNING]! < setup.concurrency;
}

export function cancellationOf(name: string): Error {
  interceptRejections();
  const error = skuaError('ERR_SKUA_CANCELLED', `Task '${name}' was cancelled. Let this error propagate.`);
  return Object.assign(error, { name: 'AbortError' });
}

/** Where a spawn's outcome goes when the worker that made it runs it too. */
export interface LocalReceiver {
  readonly parent: Task;
  settle(failed: boolean, value: unknown): void;
}

const tally = { forks: 0 };

/** A record that this worker has claimed, from its start until its outcome is sent. */
export class Task implements Scope {
  readonly record: number;
  readonly kind: number;
  readonly id: number;
  readonly reader: number;
  borrowed: Borrowed | undefined;
  failed = false;
  /** Its own code has finished, or has been given up on. */
  returned = false;
  /** Its function has returned a promise. */
  awaiting = false;
  spawns = 0;
  /** Its own code, its spawns and its unjoined forks. It ends when none is left. */
  #holds = 1;
  readonly #local: LocalReceiver | undefined;
  #localValue: unknown;
  /** Which of `Thread.RUNNING` and `Thread.PAUSED` counts it, or 0. */
  #countedIn = 0;
  #slot = -1;
  #cancelled = false;
  #abandoned = false;
  /** The cancel epoch at which it was last known not to be cancelled. */
  #checkedAt: number | undefined;
  #extras: Extras | undefined;

  constructor(record: number, local?: LocalReceiver) {
    const at = addressOf(record);
    this.record = record;
    this.kind = words[at + Field.KIND]!;
    this.id = words[at + Field.TASK]!;
    this.reader = words[at + Field.OWNER]!;
    this.#local = local;
    if (local !== undefined && !local.parent.#cancelled) this.#checkedAt = local.parent.#checkedAt;
  }

  get name(): string {
    return tasks[this.id]!.name;
  }

  get ended(): boolean {
    return this.#holds === 0;
  }

  get cancelled(): boolean {
    if (this.#cancelled || this.#holds === 0) return this.#cancelled;
    const epoch = Atomics.load(words, CANCEL_EPOCH);
    if (epoch === this.#checkedAt) return false;
    this.#cancelled = records.isCancelled(this.record);
    if (!this.#cancelled) this.#checkedAt = epoch;
    return this.#cancelled;
  }

  get context(): TaskContext {
    return (this.#extras ??= new Extras(this)).context;
  }

  get cancellation(): Error {
    return ((this.#extras ??= new Extras(this)).cancellation ??= cancellationOf(this.name));
  }

  throwIfCancelled(): void {
    if (this.cancelled) throw this.cancellation;
  }

  onCancel(listener: () => void): void {
    if (this.cancelled) {
      listener();
    } else if (!this.ended) {
      (this.#extras ??= new Extras(this)).listeners.push(listener);
      watching.add(this);
    }
  }

  announceCancellation(): void {
    if (!this.cancelled) return;
    watching.delete(this);
    turns.microtasks = true;
    for (const listener of this.#extras?.listeners.splice(0) ?? []) listener();
  }

  /** Takes a slot (`Thread.RUNNING`), gives it up (`Thread.PAUSED`), or stops being counted (0). */
  countIn(counter: number): void {
    if (this.ended) return;
    if (this.#countedIn !== 0) words[block + this.#countedIn]!--;
    if (counter !== 0) words[block + counter]!++;
    this.#countedIn = counter;
  }

  suspend(): void {
    if (this.#slot < 0 && !this.ended) this.#slot = suspended.add(this);
    turns.microtasks = true;
  }

  hold(): void {
    if (!this.ended) this.#holds++;
  }

  release(): void {
    if (this.ended) return;
    if (this.#holds > 1) this.#holds--;
    else if (this.#extras?.failures === undefined) this.#end();
    else this.#endAfterRejections(this.#extras, this.#extras.failures);
  }

  noteSpawnFailure(reason: unknown): void {
    const extras = (this.#extras ??= new Extras(this));
    (extras.failures ??= new SpawnFailures()).reasons.add(reason);
  }

  /** Copies the result now, though it is sent only when the task ends. */
  setResult(value: unknown): void {
    if (this.failed) return;
    try {
      if (this.#local !== undefined) this.#localValue = copy(value);
      else this.write(this.record, value);
    } catch (error) {
      throw nameTask(error, this.name, 'result');
    }
  }

  /** Writes a value for the task's owner into a record. */
  write(record: number, value: unknown): void {
    const isCall = (this.kind & KIND_MASK) === Kind.CALL;
    const transfers = isCall && typeof value === 'object' ? takeTransfers([value]) : undefined;
    payloads.writeResult(record, value, this.reader, this.borrowed, transfers?.moved);
    if (transfers !== undefined) detach(transfers.copied);
  }

  fail(error: unknown): void {
    if (this.failed || this.ended) return;
    this.failed = true;
    trimStack(error);
    if (this.#local !== undefined) this.#localValue = copyThrown(error);
    else payloads.writeFailure(this.record, error, this.reader);
    if (this.spawns > 0 && !this.cancelled) {
      records.cancel(this.record, Cancel.REQUESTED);
      sleep.alertAll();
    }
  }

  /** Stops waiting for the task's own code. The host keeps an eye on the worker until that code has finished. */
  abandon(): void {
    if (this.returned) return;
    this.finishWith(this.cancellation);
    this.#abandoned = true;
    words[block + Thread.ABANDONED]!++;
  }

  finish(): void {
    if (this.returned) {
      if (this.#abandoned) words[block + Thread.ABANDONED]!--;
      this.#abandoned = false;
      return;
    }
    this.returned = true;
    if (this.#holds > 1) this.suspend();
    this.release();
  }

  finishWith(error: unknown): void {
    if (!this.returned) this.fail(error);
    this.finish();
  }

  /** Node reports unhandled rejections once the microtasks have run, so the verdict has to wait for that. */
  #endAfterRejections(extras: Extras, failures: SpawnFailures): void {
    extras.failures = undefined;
    setImmediate(() => {
      failures.close();
      for (const reason of failures.unhandled.values()) this.fail(reason);
      this.release();
    });
  }

  #end(): void {
    if (this.#extras !== undefined) this.announceCancellation();
    emptyHand();
    this.countIn(0);
    this.#holds = 0;
    this.borrowed = undefined;
    if (this.#extras !== undefined) watching.delete(this);
    const forks = forksMade();
    counters[Counter.TASKS]! += forks - tally.forks;
    tally.forks = forks;
    if (this.#slot >= 0) {
      suspended.delete(this.#slot);
      requestTurn();
    }
    if (this.#local !== undefined) {
      this.#local.settle(this.failed, this.#localValue);
      return;
    }
    protectLogs();
    sendOutcome(this.record, this.kind, threadOf(this.reader));
  }
}

/** What few tasks need, kept apart so that the others are cheap to make. */
class Extras {
  readonly context: TaskContext;
  readonly listeners: (() => void)[] = [];
  cancellation: Error | undefined;
  failures: SpawnFailures | undefined;

  constructor(task: Task) {
    this.context = new Context(task);
  }
}

class Context implements TaskContext {
  readonly worker = me;
  readonly #task: Task;
  #controller: AbortController | undefined;

  constructor(task: Task) {
    this.#task = task;
  }

  get cancelled(): boolean {
    return this.#task.cancelled;
  }

  get signal(): AbortSignal {
    const task = this.#task;
    if (this.#controller === undefined) {
      const controller = new AbortController();
      this.#controller = controller;
      task.onCancel(() => controller.abort(task.cancellation));
    } else if (task.cancelled) {
      this.#controller.abort(task.cancellation);
    }
    return this.#controller.signal;
  }
}
