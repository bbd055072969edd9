import { clearTimeout, setTimeout } from 'node:timers';
import { nameTask, recordLimitError, skuaError } from '../errors.js';
import { now } from '../shared/clock.js';
import { Field, Lane, Thread } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import {
  Cancel,
  Flag,
  KIND_MASK,
  Kind,
  LANE_SHIFT,
  laneOf,
  Queue,
  Status,
  statusOf,
} from '../shared/records.js';
import { Slots } from '../shared/slots.js';
import { writeValues } from './arguments.js';
import type { Call } from './call.js';
import { Collector } from './collector.js';
import { Lanes } from './lanes.js';
import { type CallOptions, LANES } from './options.js';
import type { Region } from './region.js';
import { Signals } from './signals.js';

/** Half of the records, so that calls cannot leave none for their own forks and spawns. */
const MAX_CALLS = 2_000_000;

export interface DispatcherHooks {
  /** A call that has started was cancelled. */
  cancelled(call: Call): void;
  /** Fewer calls may be unsettled, or hold a record or a slot, than before. */
  progressed(): void;
}

/** Takes each call from its record's creation to its settlement. */
export class Dispatcher {
  readonly calls = new Slots<Call>();
  readonly collector: Collector;
  /** Calls whose promise is pending. */
  unsettled = 0;
  completed = 0;
  failed = 0;
  #pinned = 0;
  readonly #lanes: Lanes;
  readonly #region: Region;
  readonly #hooks: DispatcherHooks;
  readonly #capacity: number;
  readonly #signals = new Signals<Call>((call, reason) => this.cancel(call, reason));

  /** `capacity` is the pool's slots plus its `maxQueue`. */
  constructor(region: Region, capacity: number, hooks: DispatcherHooks) {
    this.#region = region;
    this.#capacity = Math.min(capacity, MAX_CALLS);
    this.#hooks = hooks;
    this.#lanes = new Lanes(region);
    this.collector = new Collector(region, this);
  }

  hasRoom(): boolean {
    return this.calls.size < this.#capacity || this.#hasRoomOfPaused();
  }

  #hasRoomOfPaused(): boolean {
    return this.calls.size < MAX_CALLS && this.calls.size - this.#region.sum(Thread.PAUSED) < this.#capacity;
  }

  /** Makes the call's record. `dispatch` or `abandon` must follow. */
  open(call: Call, flags: number, options: CallOptions): void {
    this.#open(call, flags | applyOptions(call, options));
  }

  #open(call: Call, flags: number): void {
    call.record = this.#region.records.create(Kind.CALL | flags, call.task.id, NONE, 0) || noRecord(call);
  }

  /** Frees an opened record whose arguments could not be written, and returns the error to throw. */
  abandon(call: Call, error: unknown): unknown {
    this.#region.payloads.dispose(call.record);
    return nameTask(error, call.task.name, 'arguments');
  }

  /** For a call with no options. Without their branches, V8 can inline most of the way to the queue. */
  submitPlain(call: Call, args: readonly unknown[]): void {
    this.#open(call, Lane.NORMAL << LANE_SHIFT);
    this.#write(call, args);
    this.#admit(call);
    this.#lanes.enqueue(call.record, Lane.NORMAL);
    this.collector.expect();
  }

  submit(call: Call, flags: number, args: readonly unknown[], options: CallOptions): void {
    const { signal } = options;
    signal?.throwIfAborted();
    this.open(call, flags, options);
    this.#write(call, args);
    if (signal !== undefined) this.#signals.add((call.signal = signal), call);
    this.dispatch(call, options.worker);
  }

  #write(call: Call, args: readonly unknown[]): void {
    try {
      const { payloads } = this.#region;
      if (!payloads.writeNumbers(call.record, args)) call.shared = writeValues(payloads, call.record, args);
    } catch (error) {
      throw this.abandon(call, error);
    }
  }

  dispatch(call: Call, worker: number | undefined): void {
    const { record } = call;
    this.#admit(call);
    if (worker === undefined) {
      this.#lanes.enqueue(record, this.#laneOf(record));
    } else {
      call.turn = ++this.#pinned;
      this.#region.records.enqueue(record, Queue.PINNED + worker);
      this.#offerTo(worker, this.#laneOf(record), record);
    }
    this.collector.expect();
  }

  #admit(call: Call): void {
    this.#region.records.set(call.record, Field.SLOT, (call.slot = this.calls.add(call)));
    this.unsettled++;
  }

  #laneOf(record: number): number {
    return laneOf(this.#region.records.get(record, Field.KIND));
  }

  /** For a queued record whose id may have been lost. If it was not, no harm is done. */
  offerAgain(record: number, queue: number): void {
    if (queue === Queue.CALLS) this.#lanes.offerAgain(record, this.#laneOf(record));
    else this.#offerTo(queue - Queue.PINNED, this.#laneOf(record), record);
  }

  #offerTo(worker: number, lane: number, record: number): void {
    if (this.#region.notify(worker, Kind.PINNED | (lane << LANE_SHIFT), record)) return;
    const call = this.callOf(record) as Call;
    this.cancel(call, recordLimitError(call.task.name));
  }

  flushBacklog(): void {
    this.#lanes.flushBacklog();
  }

  callOf(record: number): Call | undefined {
    const call = this.calls.get(this.#region.records.get(record, Field.SLOT));
    return call?.record === record ? call : undefined;
  }

  /**
   * Acts on a record from the host's inbox, and says whether it held just a number. `progressed` must follow, for one
   * record or many.
   */
  receive(record: number): boolean {
    const { records, payloads } = this.#region;
    const kind = records.get(record, Field.KIND) & KIND_MASK;
    if (kind !== Kind.CALL) {
      this.#readNote(record, kind);
      return false;
    }
    const call = this.calls.get(records.get(record, Field.SLOT))!;
    const isNumber = call.cancellation === undefined && payloads.holdsNumber(record);
    if (isNumber) this.#settle(call, false, payloads.takeNumber(record));
    else this.#settleWithOutcome(call);
    this.#retire(call);
    return isNumber;
  }

  progressed(): void {
    this.#hooks.progressed();
  }

  #readNote(note: number, kind: number): void {
    const { records, payloads } = this.#region;
    const call = this.callOf(records.get(note, Field.PARENT));
    if (call === undefined || call.cancellation !== undefined) {
      payloads.dispose(note);
      return;
    }
    const offset = records.get(note, Field.SLOT);
    const { failed, value } = payloads.takeOutcome(note);
    payloads.dispose(note);
    if (failed) this.cancel(call, value);
    else if (kind === Kind.ITEM) call.listener?.item(offset, value);
    else this.#startTimeout(call, value as number);
  }

  /** For a call whose work has stopped. */
  finish(call: Call): void {
    this.#settleWithOutcome(call);
    this.#retire(call);
    this.progressed();
  }

  #retire(call: Call): void {
    if (call.timer !== undefined) clearTimeout(call.timer);
    this.#region.payloads.dispose(call.record);
    call.record = NONE;
    this.calls.delete(call.slot);
    call.listener?.released();
  }

  #settleWithOutcome(call: Call): void {
    const { failed, value } =
      call.cancellation === undefined
        ? this.#region.payloads.takeOutcome(call.record)
        : { failed: true, value: call.cancellation.reason };
    this.#settle(call, failed, value);
  }

  cancel(call: Call, reason: unknown): void {
    if (call.cancellation !== undefined || call.settled) return;
    const { records, sleep } = this.#region;
    call.cancellation = { reason };
    if (this.#lanes.withdraw(call.record)) {
      this.finish(call);
    } else {
      records.cancel(call.record, Cancel.REQUESTED);
      sleep.alertAll();
      clearTimeout(call.timer);
      this.#hooks.cancelled(call);
      if (!call.shared) this.#settle(call, true, reason);
      this.progressed();
    }
    this.collector.review();
  }

  #settle(call: Call, failed: boolean, value: unknown): void {
    if (call.settled) return;
    call.settled = true;
    this.unsettled--;
    if (call.signal !== undefined) this.#signals.delete(call.signal, call);
    // Maps and generators do their own counting.
    if (call.listener === undefined) {
      if (failed) this.failed++;
      else this.completed++;
    }
    if (failed) call.reject(value);
    else call.resolve(value);
  }

  #startTimeout(call: Call, startedAt: number): void {
    const isDone = () => statusOf(this.#region.records.state(call.record)) === Status.DONE;
    if (isDone()) return;
    const expire = () => {
      if (isDone()) return;
      const message = `Task '${call.task.name}' ran for longer than its timeout of ${call.timeout} ms.`;
      this.cancel(call, skuaError('ERR_SKUA_TIMEOUT', message));
    };
    call.timer = setTimeout(expire, Math.max(0, Math.ceil(startedAt + call.timeout - now()))).unref();
  }
}

/** Gives the bits of the record's KIND word that the options set. */
function applyOptions(call: Call, { timeout = Infinity, priority = 'normal', worker }: CallOptions): number {
  const bits = (LANES[priority] << LANE_SHIFT) | (worker === undefined ? 0 : Flag.PINNED);
  if (timeout === Infinity) return bits;
  call.timeout = timeout;
  return bits | Flag.TIMED;
}

function noRecord({ task }: Call): never {
  throw recordLimitError(task.name);
}
