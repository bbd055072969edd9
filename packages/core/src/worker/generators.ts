/** Drives a generator task. It yields while it has credit from the consumer, and gives up its slot in between. */
import { skuaError } from '../errors.js';
import { now, TIME_SLICE } from '../shared/clock.js';
import { Fifo } from '../shared/fifo.js';
import { Thread } from '../shared/layout.js';
import { OFFSET_SHIFT } from '../shared/records.js';
import { enter, isThenable } from './invoke.js';
import { sendItem } from './items.js';
import { tasks } from './registry.js';
import type { Task } from './task.js';
import { requestTurn } from './turns.js';

type Source = Iterator<unknown> | AsyncIterator<unknown>;

const drivers = new Map<number, Driver>();
/** Generators that have credit and wait for a slot. */
export const resumable = new Fifo<Driver>();

export function startGenerator(task: Task, args: unknown[]): void {
  let source: Source | undefined;
  enter(task, tasks[task.id]!.fn, args, (_, result) => {
    source = iteratorOf(task, result);
  });
  const driver = new Driver(task, source as Source);
  drivers.set(task.record, driver);
  driver.start();
}

export function addCredit(call: number, amount: number): void {
  drivers.get(call)?.addCredit(amount);
}

function iteratorOf(task: Task, value: unknown): Source {
  const iterable = value as Partial<Iterable<unknown> & AsyncIterable<unknown>> | undefined;
  const source = iterable?.[Symbol.asyncIterator]?.() ?? iterable?.[Symbol.iterator]?.();
  if (source !== undefined) return source;
  if (isThenable(value)) value.then(undefined, () => {});
  throw skuaError(
    'ERR_SKUA_INVALID_ARGUMENT',
    `Task '${task.name}' did not return a generator. Declare it with function*, or call it with run.`,
  );
}

class Driver {
  readonly #task: Task;
  readonly #source: Source;
  #credit: number;
  #state: 'running' | 'starved' | 'resumable' | 'exhausted' | 'closing' = 'running';
  #sliceEnd = 0;
  #step: unknown;

  constructor(task: Task, source: Source) {
    this.#task = task;
    this.#source = source;
    this.#credit = task.kind >>> OFFSET_SHIFT;
  }

  start(): void {
    const task = this.#task;
    task.suspend();
    task.onCancel(() => {
      drivers.delete(task.record);
      if (this.#state === 'starved' || this.#state === 'resumable') this.#close(task.cancellation);
    });
    this.#sliceEnd = now() + TIME_SLICE;
    this.#run();
  }

  addCredit(amount: number): void {
    this.#credit += amount;
    if (this.#state === 'starved') this.#pause();
  }

  resume(): void {
    if (this.#state !== 'resumable') return;
    this.#state = 'running';
    this.#task.countIn(Thread.RUNNING);
    this.#task.suspend();
    this.#sliceEnd = now() + TIME_SLICE;
    this.#run();
  }

  readonly #next = () => this.#source.next();
  readonly #keepStep = (_: Task, step: unknown) => {
    this.#step = step;
    if (!isThenable(step)) this.#emit(step as IteratorResult<unknown>);
  };
  readonly #continueWith = (step: unknown) => {
    try {
      this.#emit(step as IteratorResult<unknown>);
    } catch (error) {
      this.#close(error);
    }
    this.#run();
  };
  readonly #close = (error: unknown) => {
    if (this.#state === 'closing') return;
    const task = this.#task;
    this.#state = 'closing';
    task.fail(error);
    const end = () => this.#end();
    try {
      // The generator's `finally` blocks run before the task ends.
      enter(
        task,
        () => this.#source.return?.(),
        [],
        (_, step) => void Promise.resolve(step).then(end, end),
      );
    } catch {
      end();
    }
  };

  #run(): void {
    const task = this.#task;
    try {
      while (this.#state === 'running') {
        task.throwIfCancelled();
        if (this.#credit === 0 || now() > this.#sliceEnd) {
          this.#pause();
          return;
        }
        enter(task, this.#next, [], this.#keepStep);
        if (isThenable(this.#step)) {
          this.#step.then(this.#continueWith, this.#close);
          return;
        }
      }
      if (this.#state === 'exhausted') this.#end();
    } catch (error) {
      this.#close(error);
    }
  }

  #emit({ done, value }: IteratorResult<unknown>): void {
    const task = this.#task;
    if (done) {
      this.#state = 'exhausted';
    } else if (!task.cancelled) {
      // The host looks for a free slot when a value arrives, so the last one must find this slot free.
      if (--this.#credit === 0) task.countIn(Thread.PAUSED);
      sendItem(task, 0, (item) => task.write(item, value));
    }
  }

  #pause(): void {
    this.#task.countIn(Thread.PAUSED);
    this.#state = this.#credit === 0 ? 'starved' : 'resumable';
    if (this.#state === 'resumable') resumable.push(this);
    requestTurn();
  }

  #end(): void {
    if (drivers.get(this.#task.record) === this) drivers.delete(this.#task.record);
    this.#task.finish();
  }
}
