import { type Access, intercept, type Memory, type Value, zeroAt } from './memory.js';

/** A thread's code. It must depend on nothing but what it reads, since it is run again and again. */
export type Body = (memory: Memory, log: (...entries: unknown[]) => void) => unknown;

const SUSPEND = Symbol('suspend');
let nextId = 1;

/**
 * A thread, suspended after a sequence of accesses. Synchronous code cannot be paused, but it can be run
 * again from the start, fed the same results, and stopped at its next access. Histories form a tree, so each
 * is replayed once however many interleavings reach it.
 */
export class History {
  readonly id = nextId++;
  /** Undefined once the thread has returned or thrown. */
  next: Access | undefined;
  readonly logged: unknown[] = [];
  failure: { error: unknown } | undefined;
  readonly #body: Body;
  readonly #initial: Map<number, Value>;
  readonly #results: readonly unknown[];
  readonly #continuations = new Map<unknown, History>();

  constructor(body: Body, initial: Map<number, Value>, results: readonly unknown[] = []) {
    this.#body = body;
    this.#initial = initial;
    this.#results = results;
    let replayed = 0;
    const replay = (access: Access) => {
      if (access.op === 'recall') return initial.get(access.at) ?? zeroAt(access.at);
      if (replayed < results.length) return results[replayed++];
      // A `catch` or `finally` that runs on the way out gets no further.
      this.next ??= access;
      throw SUSPEND;
    };
    try {
      intercept(replay, (memory) => body(memory, (...entries) => this.next ?? this.logged.push(...entries)));
    } catch (error) {
      if (!this.next) this.failure = { error };
    }
  }

  /** The history in which the next access gave `result`. */
  after(result: unknown): History {
    let history = this.#continuations.get(result);
    if (!history) {
      history = new History(this.#body, this.#initial, [...this.#results, result]);
      this.#continuations.set(result, history);
    }
    return history;
  }
}
