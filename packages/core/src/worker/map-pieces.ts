/**
 * Runs a piece of a `map` or `mapStream`: a run of items in one record. A piece that outlasts its time slice
 * sends the results that it has and queues its other items as smaller pieces, which any worker may take. So
 * the host need not guess what an item costs, slow items spread over the workers, and urgent calls get in.
 */

import { setImmediate } from 'node:timers';
import { nameTask } from '../errors.js';
import { now, TIME_SLICE } from '../shared/clock.js';
import { Field, HOST_TAG, PARKED_COUNT, Thread } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Flag, KIND_MASK, Kind, LANE_SHIFT, laneOf, OFFSET_SHIFT, Queue } from '../shared/records.js';
import type { Constant } from '../task/constant.js';
import { stack } from '../task/frames.js';
import { detach, type Transfers, takeTransfers } from '../task/memory.js';
import { endResumedSection } from '../task/sections.js';
import { finishForks } from '../task/settle.js';
import { encodeEach, ListEncoder } from '../values/codec.js';
import { gate, injector, payloads, records, sleep, words } from './context.js';
import { enter, isThenable } from './invoke.js';
import { sendItem } from './items.js';
import { tasks } from './registry.js';
import { addOwnPieces } from './search.js';
import { Spawn } from './spawns.js';
import type { Task } from './task.js';
import { requestTurn } from './turns.js';

/** Reading the clock costs more than a tiny item, so while no worker is idle only every eighth one does. */
const CLOCK_MASK = 7;
const MAX_SPLIT = 8;

const ignore = () => {};
const spareEncoders: ListEncoder[] = [];

export function startMapPiece(task: Task, items: unknown[], constant: Constant): void {
  new Piece(task, items, constant).run();
}

class Piece {
  readonly #task: Task;
  readonly #items: unknown[];
  readonly #constant: Constant;
  readonly #results = spareEncoders.pop() ?? new ListEncoder();
  #next = 0;
  /** The items before this one have been answered, or handed to other pieces. */
  #sent = 0;
  /** How many of this slice's results have been sent ahead of the others, by `#move`. */
  #sentAhead = 0;
  #sliceEnd = now() + TIME_SLICE;
  #awaited: PromiseLike<unknown> | undefined;

  constructor(task: Task, items: unknown[], constant: Constant) {
    this.#task = task;
    this.#items = items;
    this.#constant = constant;
  }

  run(): void {
    const task = this.#task;
    try {
      task.throwIfCancelled();
      this.#awaited = undefined;
      enter(task, this.#runItems, [], ignore);
      if (this.#awaitItem()) return;
      this.#flush();
      if (this.#next < this.#items.length && !this.#split()) {
        task.suspend();
        setImmediate(this.#resume);
        return;
      }
      spareEncoders[0] = this.#results;
      task.countIn((task.kind & KIND_MASK) === Kind.CALL ? Thread.PAUSED : 0);
      task.finish();
      requestTurn();
    } catch (error) {
      this.#fail(error);
    }
  }

  readonly #resume = () => {
    endResumedSection();
    this.#sliceEnd = now() + TIME_SLICE;
    this.#sentAhead = 0;
    this.run();
  };

  /** Runs items until one is asynchronous, the slice ends or none is left. */
  readonly #runItems = () => {
    const { fn } = tasks[this.#task.id]!;
    const { args } = this.#constant;
    const items = this.#items;
    const { top } = stack;
    while (this.#next < items.length && !this.#isOverdue()) {
      const item = items[this.#next];
      const result = args.length === 0 ? fn(item) : fn(item, ...args);
      if (isThenable(result)) {
        this.#awaited = result;
        break;
      }
      this.#add(result);
      if (stack.top !== top) finishForks(top);
      this.#next++;
    }
    return this.#awaited;
  };

  #isOverdue(): boolean {
    const done = this.#results.length + this.#sentAhead;
    if (done === 0) return false;
    const looks =
      done < CLOCK_MASK || (done & CLOCK_MASK) === 0 || words[PARKED_COUNT] !== 0 || this.#task.awaiting;
    return looks && (now() > this.#sliceEnd || this.#task.cancelled);
  }

  #add(result: unknown): void {
    const transfers = typeof result === 'object' ? takeTransfers([result]) : undefined;
    if (transfers !== undefined) {
      this.#move(result, transfers);
      return;
    }
    try {
      this.#results.add(result);
    } catch (error) {
      throw nameTask(error, this.#task.name, 'result');
    }
  }

  /** Sends a result that `transfer` has marked, by itself. */
  #move(result: unknown, { moved, copied }: Transfers): void {
    this.#sentAhead += this.#results.length + 1;
    this.#flush();
    const offset = (this.#task.kind >>> OFFSET_SHIFT) + this.#sent++;
    sendItem(this.#task, offset, (item) => {
      payloads.writeResult(item, [result], HOST_TAG, undefined, moved);
      detach(copied);
    });
  }

  #awaitItem(): boolean {
    if (this.#awaited === undefined) return false;
    this.#task.awaiting = true;
    this.#task.suspend();
    Promise.resolve(this.#awaited).then(this.#continueWith, this.#fail);
    return true;
  }

  readonly #continueWith = (result: unknown) => {
    try {
      this.#add(result);
    } catch (error) {
      this.#fail(error);
      return;
    }
    this.#next++;
    this.run();
  };

  readonly #fail = (error: unknown) => {
    try {
      // The items before the failure have their results. One whose own fork failed has not.
      if (this.#results.length === this.#next - this.#sent && !this.#task.cancelled) this.#flush();
    } finally {
      this.#task.finishWith(error);
    }
  };

  #flush(): void {
    if (this.#results.length === 0) return;
    const offset = (this.#task.kind >>> OFFSET_SHIFT) + this.#sent;
    this.#sent = this.#next;
    sendItem(this.#task, offset, (item) => payloads.writeGiven(item, this.#results.finish(), HOST_TAG));
  }

  /** Queues the remaining items behind the other calls of their priority. False if they must run here. */
  #split(): boolean {
    const task = this.#task;
    const items = this.#items;
    if ((task.kind & Flag.PINNED) !== 0) return false;
    const size = Math.max(this.#next, Math.ceil((items.length - this.#next) / MAX_SPLIT));
    const pieces: Spawn[] = [];
    task.onCancel(() => {
      for (const piece of pieces) {
        if (piece.record !== NONE && records.withdraw(piece.record)) piece.settle(false, undefined);
      }
    });
    for (; this.#next < items.length; this.#next = this.#sent = Math.min(this.#next + size, items.length)) {
      const piece = this.#queue(this.#next, Math.min(this.#next + size, items.length));
      if (piece === undefined) return false;
      pieces.push(piece);
    }
    addOwnPieces(pieces);
    return true;
  }

  #queue(start: number, end: number): Spawn | undefined {
    const task = this.#task;
    const lane = laneOf(task.kind);
    const offset = (task.kind >>> OFFSET_SHIFT) + start;
    const kind = Kind.SPAWN | Flag.MAP | (lane << LANE_SHIFT) | (offset << OFFSET_SHIFT);
    const write = (record: number) => payloads.writeLent(record, encodeEach(this.#items, start, end));
    const piece = new Spawn(task, kind, task.id, write, ignore, (error) => task.fail(error));
    records.set(piece.record, Field.CONSTANT, this.#constant.record);
    records.enqueue(piece.record, Queue.CALLS);
    gate.enter();
    const pushed = injector.push(lane, piece.record);
    gate.leave();
    if (!pushed && records.withdraw(piece.record)) {
      piece.settle(false, undefined);
      return undefined;
    }
    sleep.wakeAny(true);
    return piece;
  }
}
