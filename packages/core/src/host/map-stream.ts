import { AsyncResource } from 'node:async_hooks';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers';
import { nameTask, skuaError } from '../errors.js';
import { now, TIME_SLICE } from '../shared/clock.js';
import { ListEncoder } from '../values/codec.js';
import { Batch, type BatchListener } from './batch.js';
import { takeMarked } from './batch-items.js';
import type { TaskRef } from './call.js';
import type { Engine } from './engine.js';
import { type MapStreamOptions, show } from './options.js';
import { Outlet, type Supplier } from './outlet.js';

const DEFAULT_WINDOW = 1024;
/** The window is spread over this many calls per slot, so that workers have the next one waiting. */
const CALLS_PER_SLOT = 2;

type Source = Iterable<unknown> | AsyncIterable<unknown>;

export function mapStream(engine: Engine, task: TaskRef, source: Source, options: MapStreamOptions): Outlet {
  return new MapStream(engine, task, source, options).outlet;
}

class MapStream implements BatchListener, Supplier {
  readonly outlet: Outlet;
  /** The source runs in the caller's asynchronous context, whatever makes room for its next item. */
  readonly #context = new AsyncResource('skua.mapStream');
  readonly #iterable: Source;
  readonly #batch: Batch;
  readonly #source: Iterator<unknown> | AsyncIterator<unknown>;
  readonly #isAsync: boolean;
  readonly #window: number;
  readonly #ordered: boolean;
  readonly #maxChunk: number;
  /** Items go in ones until they have proved quick, since a result can wait for the item after it. */
  #chunk = 1;
  #lastResultsAt = 0;
  readonly #filling = new ListEncoder();
  /** Results that are ahead of their turn, by first index. */
  readonly #early = new Map<number, unknown[]>();
  #pulled = 0;
  #delivered = 0;
  #consumed = 0;
  #sourceState: 'ready' | 'pulling' | 'over' = 'ready';
  #delivering = false;
  #flushScheduled = false;
  #finished: Promise<unknown> | undefined;
  #onFinished: ((finished: Promise<unknown>) => void) | undefined;

  constructor(engine: Engine, task: TaskRef, source: Source, options: MapStreamOptions) {
    const iterable = source as Partial<Iterable<unknown> & AsyncIterable<unknown>> | undefined;
    const open: (() => Iterator<unknown> | AsyncIterator<unknown>) | undefined =
      iterable?.[Symbol.asyncIterator] ?? iterable?.[Symbol.iterator];
    if (open === undefined) {
      const message = `mapStream of task '${task.name}' needs an iterable or async iterable, not ${show(source)}.`;
      throw skuaError('ERR_SKUA_INVALID_ARGUMENT', message);
    }
    this.outlet = new Outlet(this, options.signal);
    this.#iterable = source;
    this.#isAsync = iterable?.[Symbol.asyncIterator] !== undefined;
    this.#source = Reflect.apply(open, source, []);
    try {
      this.#batch = new Batch(engine, task, options, this);
    } catch (error) {
      void this.#closeSource();
      throw error;
    }
    this.#window = options.window ?? DEFAULT_WINDOW;
    this.#ordered = options.ordered ?? true;
    const share = Math.floor(this.#window / (CALLS_PER_SLOT * engine.slots));
    this.#maxChunk = Math.max(1, Math.min(this.#batch.maxChunk, share));
    queueMicrotask(() => this.#pull());
  }

  consumed(): void {
    this.#consumed++;
    if (!this.#delivering) this.#refill();
  }

  stop(): Promise<unknown> {
    if (this.#finished !== undefined) return this.#finished;
    return new Promise((resolve) => {
      this.#onFinished = resolve;
      this.#batch.stop(
        skuaError('ERR_SKUA_CANCELLED', `The consumer of task '${this.#batch.name}' stopped early.`),
      );
    });
  }

  results(start: number, values: unknown[]): void {
    const time = now();
    const quick = time - this.#lastResultsAt < TIME_SLICE / 2 || values.length >= Math.max(2, this.#chunk);
    this.#chunk = quick ? Math.min(2 * this.#chunk, this.#maxChunk) : Math.ceil(this.#chunk / 2);
    this.#lastResultsAt = time;
    if (this.#ordered && start !== this.#delivered) {
      this.#early.set(start, values);
      return;
    }
    // The source waits until these are out: it may use the pool, which may then deliver later results.
    this.#delivering = true;
    for (let run: unknown[] | undefined = values; run !== undefined; run = this.#early.get(this.#delivered)) {
      this.#early.delete(this.#delivered);
      this.#delivered += run.length;
      for (const value of run) this.outlet.push(value);
    }
    this.#delivering = false;
    this.#refill();
  }

  changed(): void {
    const batch = this.#batch;
    const { failure } = batch;
    const complete = this.#sourceState === 'over' && this.#delivered === this.#pulled;
    if (this.#finished !== undefined || !batch.isQuiet || !(complete || failure !== undefined)) return;
    const closing = this.#context.runInAsyncScope(this.#closeSource, this);
    this.#finished = closing.then(() => this.outlet.end(failure));
    batch.close();
    this.#onFinished?.(this.#finished);
  }

  #refill(): void {
    if (this.#sourceState === 'ready' && this.#pulled - this.#consumed + this.#chunk <= this.#window) {
      this.#context.runInAsyncScope(this.#pull, this);
    }
  }

  #pull(): void {
    try {
      while (this.#sourceState === 'ready' && this.#batch.failure === undefined) {
        if (this.#pulled - this.#consumed >= this.#window) break;
        this.#sourceState = 'pulling';
        const step = this.#source.next();
        if (this.#isAsync) {
          Promise.resolve(step).then(this.#onStep, this.#onSourceError);
          break;
        }
        this.#accept(step as IteratorResult<unknown>);
      }
    } catch (error) {
      this.#onSourceError(error);
    }
    if (this.#filling.length === 0) return;
    // A partial call goes out once the source has nothing more to give right away.
    if (this.#sourceState !== 'pulling') this.#flush();
    else if (!this.#flushScheduled) this.#flushLater();
  }

  readonly #onStep = (step: IteratorResult<unknown>): void => {
    try {
      this.#accept(step);
    } catch (error) {
      this.#onSourceError(error);
    }
    this.#pull();
  };

  readonly #onSourceError = (error: unknown): void => {
    this.#sourceState = 'over';
    this.#batch.abort(error);
  };

  #accept({ done, value }: IteratorResult<unknown>): void {
    if (this.#sourceState === 'over') return;
    this.#sourceState = done ? 'over' : 'ready';
    if (done) {
      this.changed();
      return;
    }
    try {
      const marked = takeMarked(value);
      if (marked === undefined) {
        this.#filling.add(value);
      } else {
        this.#flush();
        this.#batch.submit(this.#pulled, marked);
      }
    } catch (error) {
      this.#batch.abort(nameTask(error, this.#batch.name, 'arguments'));
      return;
    }
    this.#pulled++;
    if (this.#filling.length >= this.#chunk) this.#flush();
  }

  #flushLater(): void {
    this.#flushScheduled = true;
    setImmediate(() => {
      this.#flushScheduled = false;
      this.#flush();
    });
  }

  #flush(): void {
    const { length } = this.#filling;
    try {
      if (length > 0) this.#batch.submit(this.#pulled - length, this.#filling.finish());
    } catch (error) {
      this.#batch.abort(error);
    }
  }

  /** A source that is in the middle of `next` may never answer, so then its closing is not waited for. */
  async #closeSource(): Promise<void> {
    const state = this.#sourceState;
    this.#sourceState = 'over';
    if (state === 'over') return;
    // As in a `for await` that is left by an error, a failure to close does not replace the first one.
    // It waits a microtask, since a generator cannot be closed from inside its own `next`.
    const closing = Promise.resolve()
      .then(() => this.#source.return?.())
      .catch(() => {});
    if (state === 'ready') return void (await closing);
    interrupt(this.#iterable);
    await Promise.race([closing, new Promise((resolve) => setImmediate(resolve))]);
  }
}

/**
 * A stream's iterator takes `return` only after its next chunk, so a silent stream would stay open. A server's
 * request is left to that, since destroying it would take the response with it.
 */
function interrupt(source: Source): void {
  if (source instanceof Readable && !Reflect.get(source, 'method')) source.destroy();
}
