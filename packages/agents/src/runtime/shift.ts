import { setMaxListeners } from 'node:events';
import { performance } from 'node:perf_hooks';
import { currentTask, spawn, yieldNow } from '@skua/core';
import { copyThrown, skuaError } from '@skua/core/values';
import { Blackboard } from '../blackboard/blackboard.js';
import type { Step } from './agent.js';
import { Run, type Ticket } from './run.js';
import { type Surroundings, Turn } from './turn.js';

export interface AgentFailure {
  readonly agent: number;
  /** A copy of what its step threw. */
  readonly error: unknown;
}

/** What a shift and its recruits did. */
export interface Tally {
  steps: number;
  failures: AgentFailure[];
}

/** The exported task that a recruit runs, which calls `Shift.join`. */
export type Recruit = (options: undefined, ticket: Ticket) => Promise<Tally | undefined>;

const MAX_BATCH = 16;
/** Steps in a row for one agent, while what it touches is in this core's cache. */
const MAX_STREAK = 16;
/** Of the ready agents. The rest keep other threads busy should a step in the batch turn out slow. */
const BATCH_SHARE = 1 / 16;
/** After this many milliseconds the rest of a batch goes back to the queue, so slow steps are never hoarded. */
const BATCH_TIME = 0.05;
/** Reading the clock costs as much as the rest of an empty step. */
const STEPS_PER_CLOCK = 4;
/** After this many milliseconds timers, I/O and the pool's other work get a turn. */
const TIME_SLICE = 1;

/** This thread's shifts, by run. */
const shifts = new Map<string, Shift>();

/**
 * One thread's share of a run: a task that takes steps until it has none ready, none in flight and no recruit
 * at work. README.md in this folder says why a run then ends when it should.
 */
export class Shift implements Surroundings {
  readonly run: Run;
  readonly board: Blackboard;
  readonly #ticket: Ticket;
  readonly #step: Step<unknown, unknown>;
  readonly #recruit: Recruit;
  readonly #task = currentTask();
  readonly #tally: Tally = { steps: 0, failures: [] };
  readonly #batch = new Int32Array(MAX_BATCH);
  #batchSize = 1;
  #stepsInFlight = 0;
  #recruitsAtWork = 0;
  /** Whether a recruit came to this thread and has not been answered yet. */
  #called = false;
  #resume: (() => void) | undefined;
  /** Rejects each tool that is running. */
  readonly #interrupts = new Set<(reason: unknown) => void>();
  #halted: { readonly reason: unknown } | undefined;

  /** Answers a recruit. A thread has one shift a run, so tasks never nest deeper than there are threads. */
  static join(ticket: Ticket, step: Step<unknown, unknown>, recruit: Recruit): Promise<Tally> | undefined {
    const shift = shifts.get(ticket.id) ?? new Shift(ticket, step, recruit);
    shift.#called = true;
    if (!shifts.has(ticket.id)) return shift.work();
    shift.wake();
    return undefined;
  }

  constructor(ticket: Ticket, step: Step<unknown, unknown>, recruit: Recruit) {
    this.board = Blackboard.attach(ticket.board);
    this.run = new Run(ticket);
    this.#ticket = ticket;
    this.#step = step;
    this.#recruit = recruit;
  }

  async work(): Promise<Tally> {
    const { signal } = this.#task;
    const abort = () => this.#halt(signal.reason);
    // Any number of tools may listen to it too.
    setMaxListeners(0, signal);
    signal.addEventListener('abort', abort);
    shifts.set(this.#ticket.id, this);
    try {
      for (let sliceEnd = performance.now() + TIME_SLICE; ; ) {
        if (this.#takeSteps(sliceEnd)) {
          await yieldNow();
          sliceEnd = performance.now() + TIME_SLICE;
        } else if (this.#stepsInFlight > 0 || (this.#recruitsAtWork > 0 && !this.#halted)) {
          await new Promise<void>((resume) => {
            this.#resume = resume;
          });
        } else if (this.#halted) {
          throw this.#halted.reason;
        } else {
          return this.#tally;
        }
      }
    } finally {
      shifts.delete(this.#ticket.id);
      signal.removeEventListener('abort', abort);
    }
  }

  offerWork(): void {
    if (this.run.startRecruiting()) this.#spawnRecruit();
  }

  wake(): void {
    this.#resume?.();
    this.#resume = undefined;
  }

  interruptible<Result>(work: () => Result): Promise<Awaited<Result>> {
    if (this.#halted) return Promise.reject(this.#halted.reason);
    return new Promise((resolve, reject) => {
      const result = Promise.resolve(work());
      this.#interrupts.add(reject);
      result.then(resolve, reject).then(() => this.#interrupts.delete(reject));
    });
  }

  /** Returns true when time is up, and false when there is nothing to take. */
  #takeSteps(sliceEnd: number): boolean {
    const { run } = this;
    if (this.#called) run.stopRecruiting();
    this.#called = false;
    for (let now = performance.now(); !this.#mustStop(); ) {
      if (now > sliceEnd) return true;
      const share = 1 + Math.floor(run.ready.length * BATCH_SHARE);
      const count = run.ready.take(this.#batch, Math.min(this.#batchSize, share));
      if (count === 0) break;
      this.offerWork();
      now = this.#runBatch(count, now + BATCH_TIME);
    }
    return false;
  }

  /** Gives each agent a streak of steps while time allows, and queues all that are left. Returns the time. */
  #runBatch(taken: number, deadline: number): number {
    const { run } = this;
    const batch = this.#batch;
    let started = 0;
    let steps = 0;
    let now = 0;
    while (started < taken && now < deadline) {
      const id = batch[started++]!;
      for (let streak = 1, mail = run.roster.begin(id); ; streak++, mail = run.roster.beginAgain(id)) {
        const due = this.#takeStep(id, mail);
        // The first step is always timed, so that slow ones never come in streaks.
        if (steps++ % STEPS_PER_CLOCK === 0) now = performance.now();
        if (!due) break;
        if (streak === MAX_STREAK || now >= deadline) {
          run.requeue(id);
          break;
        }
      }
    }
    run.ready.addAll(batch, started, taken);
    this.#tally.steps += steps;
    now = performance.now();
    this.#batchSize = now < deadline ? Math.min(MAX_BATCH, started * 2) : Math.ceil(started / 2);
    return now;
  }

  /** Returns whether the step has ended and another is due. */
  #takeStep(id: number, mail: number): boolean {
    const turn = new Turn(this, id, mail);
    const step = this.#step;
    try {
      const next = step(turn);
      if (!(next instanceof Promise)) return turn.finish(next);
      this.#finishLater(turn, next);
    } catch (error) {
      this.#fail(turn, error);
    }
    return false;
  }

  async #finishLater(turn: Turn, next: Promise<unknown>): Promise<void> {
    this.#stepsInFlight++;
    try {
      if (turn.finish(await next)) this.run.requeue(turn.id);
    } catch (error) {
      this.#fail(turn, error);
    }
    this.#stepsInFlight--;
    this.wake();
  }

  #fail(turn: Turn, error: unknown): void {
    turn.fail();
    this.#tally.failures.push({ agent: turn.id, error: copyThrown(error) });
  }

  async #spawnRecruit(): Promise<void> {
    this.#recruitsAtWork++;
    try {
      const tally = await spawn(this.#recruit, undefined, this.#ticket);
      if (tally) {
        this.#tally.steps += tally.steps;
        for (const failure of tally.failures) this.#tally.failures.push(failure);
      }
    } catch (error) {
      this.#halt(error);
    }
    this.#recruitsAtWork--;
    this.wake();
  }

  #mustStop(): boolean {
    if (this.#halted) return true;
    if (this.#task.cancelled) {
      this.#halt(this.#task.signal.reason);
    } else if (this.run.halted) {
      this.#halt(skuaError('ERR_SKUA_CANCELLED', 'The run of agents was stopped on another thread.'));
    }
    return this.#halted !== undefined;
  }

  #halt(reason: unknown): void {
    this.#halted ??= { reason };
    this.run.halt();
    for (const interrupt of this.#interrupts) interrupt(reason);
    this.#interrupts.clear();
    this.wake();
  }
}
