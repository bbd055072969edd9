import type { History } from './history.js';
import { type Access, resultOf, type Value, written, zeroAt } from './memory.js';

/** One step of an execution. Besides the accesses there are `timeout` and `die`. */
export interface Step {
  readonly thread: number;
  readonly access: Access;
  readonly result: unknown;
  readonly wrote: boolean;
  readonly woken: readonly number[];
}

interface Word {
  readonly value: Value;
  /** Identifies the step that last wrote it, or waited or notified on it. */
  readonly writer: number;
}

/** A wait this short is a nap in a polling loop: it ends once the word has changed, notified or not. */
const NAP_MS = 10;
const NOBODY: readonly number[] = [];

function mix(seed: number, a: number, b: number): number {
  let hash = Math.imul(seed ^ a, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15) ^ Math.imul(b, seed), 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 13), 0x27d4eb2f);
  return hash ^ (hash >>> 16);
}

/** Threads and sequentially consistent memory, which can take a step and take it back. */
export class Machine {
  histories: readonly History[];
  /** The threads inside `Atomics.wait`, longest-waiting first. */
  waiting = NOBODY;
  dead = -1;
  readonly steps: Step[] = [];
  readonly #memory = new Map<number, Word>();
  #low = 0;
  #high = 0;

  constructor(histories: readonly History[], initial: Map<number, Value>) {
    this.histories = histories;
    for (const [at, value] of initial) this.#memory.set(at, { value, writer: 0 });
  }

  read(at: number): Value {
    return this.#memory.get(at)?.value ?? zeroAt(at);
  }

  /**
   * A 53-bit hash of which write each step followed. Executions that differ only in the order of independent
   * steps agree on it, and have the same state, the same future and the same races.
   */
  fingerprint(salt = 0): number {
    return mix(0x9e3779b1, this.#high, salt) * 2 ** 21 + (this.#low >>> 11);
  }

  hasEnded(thread: number): boolean {
    return thread === this.dead || !this.histories[thread].next;
  }

  isBlocked(thread: number): boolean {
    if (!this.waiting.includes(thread)) return false;
    const { at, a, b } = this.histories[thread].next;
    return !(b <= NAP_MS && this.read(at) !== a);
  }

  /** Lets `thread` take its next step, or die, calls `visit`, and undoes the step. A waiting thread times out. */
  try<T>(thread: number, dies: boolean, visit: () => T): T {
    const { histories, waiting, dead } = this;
    const [low, high] = [this.#low, this.#high];
    const { id, next: access } = histories[thread];
    const word = this.#memory.get(access.at) ?? { value: zeroAt(access.at), writer: 0 };
    const op = dies ? 'die' : waiting.includes(thread) ? 'timeout' : access.op;
    const step = this.#perform(thread, op === access.op ? access : { op, at: access.at }, word.value, id);
    this.#absorb(id, dies ? -1 : op === 'timeout' ? -2 : word.writer);
    this.steps.push(step);
    const outcome = visit();
    this.steps.pop();
    this.#memory.set(access.at, word);
    this.histories = histories;
    this.waiting = waiting;
    this.dead = dead;
    this.#low = low;
    this.#high = high;
    return outcome;
  }

  #perform(thread: number, access: Access, old: Value, writer: number): Step {
    const { op, at, a } = access;
    const value = written(access, old);
    if (value !== undefined || op === 'wait' || op === 'notify')
      this.#memory.set(at, { value: value ?? old, writer });
    let result: unknown = resultOf(access, old);
    let woken = NOBODY;
    if (op === 'die') {
      this.dead = thread;
      this.waiting = this.waiting.filter((other) => other !== thread);
    } else if (op === 'wait' && old === a) {
      this.waiting = [...this.waiting, thread];
    } else {
      if (op === 'wait') result = 'not-equal';
      if (op === 'timeout') result = 'timed-out';
      if (op === 'notify') {
        woken = this.waiting.filter((other) => this.histories[other].next.at === at).slice(0, a as number);
        for (const other of woken) this.#absorb(this.#resume(other, 'ok').id, -3);
        result = woken.length;
      }
      this.#resume(thread, result);
    }
    return { thread, access, result, wrote: value !== undefined, woken };
  }

  #resume(thread: number, result: unknown): History {
    if (this.waiting.includes(thread)) this.waiting = this.waiting.filter((other) => other !== thread);
    this.histories = this.histories.with(thread, this.histories[thread].after(result));
    return this.histories[thread];
  }

  #absorb(a: number, b: number): void {
    this.#low = (this.#low + mix(0x2545f491, a, b)) | 0;
    this.#high = (this.#high + mix(0x61c88647, a, b)) | 0;
  }
}
