import { nameTask, recordLimitError } from '../errors.js';
import { createConstant } from '../shared/constant-record.js';
import { Fifo } from '../shared/fifo.js';
import { Field } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Flag } from '../shared/records.js';
import { encodeArguments } from '../values/codec.js';
import { sharesMemory } from './arguments.js';
import { type Items, lasting } from './batch-items.js';
import { type Call, createCall, type TaskRef } from './call.js';
import type { Engine, Job } from './engine.js';
import type { MapOptions } from './options.js';

/** The most items in one call. It bounds what a worker encodes again when it splits one. */
const MAX_CHUNK = 1024;

export interface BatchListener {
  /** It has no use for results until their call has ended. */
  readonly isPatient?: boolean;
  /** Results for the items from `start` on. */
  results(start: number, values: unknown[]): void;
  /** A call has settled, or the batch has failed. */
  changed(): void;
}

/** What `map` and `mapStream` share: calls that each carry a run of items, and fail together. */
export class Batch implements Job {
  readonly name: string;
  failure: { readonly reason: unknown } | undefined;
  readonly #engine: Engine;
  readonly #task: TaskRef;
  readonly #options: MapOptions;
  readonly #listener: BatchListener;
  readonly #unsettled = new Set<Call>();
  /** Items for which the queue had no room. */
  #unsent = new Fifo<{ start: number; items: Items }>();
  readonly #constant: number;
  readonly #shared: boolean;
  /** Itself until `close`, and each call that still has a record. */
  #constantUsers = 1;
  #closed = false;

  constructor(engine: Engine, task: TaskRef, options: MapOptions, listener: BatchListener) {
    const { records, payloads } = engine.region;
    options.signal?.throwIfAborted();
    this.name = task.name;
    this.#engine = engine;
    this.#task = task;
    this.#options = { ...options };
    this.#listener = listener;
    try {
      const encoded = encodeArguments([[], options.args ?? []]);
      this.#shared = sharesMemory(encoded);
      this.#constant = createConstant(records, payloads, NONE, encoded);
    } catch (error) {
      throw nameTask(error, task.name, 'arguments');
    }
    if (this.#constant === NONE) throw recordLimitError(task.name);
    engine.addJob(this);
    if (options.signal !== undefined) engine.jobSignals.add(options.signal, this);
  }

  /** No call is unsettled. After a failure, that means that nothing is left to write to shared memory. */
  get isQuiet(): boolean {
    return this.#unsettled.size + this.#unsent.size === 0;
  }

  /** A timeout is per item, so then each item needs a call of its own. */
  get maxChunk(): number {
    return (this.#options.timeout ?? Infinity) === Infinity ? MAX_CHUNK : 1;
  }

  /** Makes a call for the items from `start` on, now or once the queue has room. */
  submit(start: number, items: Items): void {
    if (this.failure !== undefined) return;
    if (this.#unsent.size === 0 && this.#engine.dispatcher.hasRoom()) {
      this.#send(start, items);
    } else {
      this.#unsent.push({ start, items: lasting(items) });
      this.#engine.whenRoom(this.#sendUnsent);
    }
  }

  readonly #sendUnsent = (): void => {
    try {
      while (this.#unsent.size > 0 && this.#engine.dispatcher.hasRoom()) {
        const { start, items } = this.#unsent.shift()!;
        this.#send(start, items);
      }
      if (this.#unsent.size > 0) this.#engine.whenRoom(this.#sendUnsent);
    } catch (error) {
      this.abort(error);
    }
  };

  #send(start: number, items: Items): void {
    const { dispatcher, region, crew } = this.#engine;
    const settled = () => {
      this.#unsettled.delete(call);
      this.#listener.changed();
    };
    const call = createCall(this.#task, settled, (reason) => {
      this.abort(reason);
      settled();
    });
    call.shared = this.#shared || sharesMemory(items);
    call.listener = {
      item: (offset, values) => {
        dispatcher.completed += (values as unknown[]).length;
        this.#listener.results(start + offset, values as unknown[]);
      },
      released: () => this.#releaseConstant(),
    };
    dispatcher.open(call, Flag.MAP | (this.#listener.isPatient ? Flag.QUIET : 0), this.#options);
    try {
      region.payloads.writeLent(call.record, items, items.moved);
    } catch (error) {
      throw dispatcher.abandon(call, error);
    }
    region.records.set(call.record, Field.CONSTANT, this.#constant);
    this.#constantUsers++;
    this.#unsettled.add(call);
    dispatcher.dispatch(call, this.#options.worker);
    if (crew.vacancies > 0) crew.refill(this.#options.worker);
  }

  abort(reason: unknown): void {
    if (this.failure !== undefined || this.#closed) return;
    this.#engine.dispatcher.failed++;
    this.stop(reason);
  }

  /** Cancels the calls, newest first, so that no worker moves on to one that is about to be cancelled. */
  stop(reason: unknown): void {
    if (this.failure !== undefined) return;
    this.failure = { reason };
    this.#unsent = new Fifo();
    for (const call of [...this.#unsettled].reverse()) this.#engine.dispatcher.cancel(call, reason);
    this.#listener.changed();
  }

  /** No more items will be submitted, and the batch is quiet. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    const { signal } = this.#options;
    if (signal !== undefined) this.#engine.jobSignals.delete(signal, this);
    this.#releaseConstant();
    this.#engine.removeJob(this);
  }

  #releaseConstant(): void {
    if (--this.#constantUsers === 0) this.#engine.region.payloads.dispose(this.#constant);
  }
}
