import { CHUNK_WORDS } from '../memory/heap.js';
import { nextOf } from '../memory/parcels.js';

export const STATUSES = ['idle', 'thinking', 'tool', 'waiting', 'done', 'failed'] as const;
export type AgentStatus = (typeof STATUSES)[number];

/** Ready for a step: in the ready queue, or in a batch taken from it. */
export const IDLE = 0;
export const THINKING = 1;
export const TOOL = 2;
export const WAITING = 3;
export const DONE = 4;
export const FAILED = 5;

// The words of one agent.
/** Its status, in the low bits of the address of its newest unread message. Changed only by compare-and-swap. */
const CONTROL = 0;
/** The address of its state. It belongs to the thread that moved the agent out of idle. */
const STATE = 1;
const AGENT_WORDS = 2;

const STATUS_MASK = CHUNK_WORDS - 1;

export function rosterWords(agents: number): number {
  return agents * AGENT_WORDS;
}

/**
 * Every agent's status and mailbox. They share a word, so a message cannot slip between an agent's last look
 * at its mailbox and its going to sleep. Whoever makes an agent idle must put it in the ready queue.
 */
export class Roster {
  readonly #words: Int32Array;
  readonly #base: number;

  constructor(words: Int32Array, base: number) {
    this.#words = words;
    this.#base = base;
  }

  statusOf(id: number): number {
    return Atomics.load(this.#words, this.#at(id, CONTROL)) & STATUS_MASK;
  }

  stateOf(id: number): number {
    return this.#words[this.#at(id, STATE)]!;
  }

  setState(id: number, address: number): void {
    this.#words[this.#at(id, STATE)] = address;
  }

  /** Idle to thinking. Returns the newest message, which leads to the older ones, or 0. */
  begin(id: number): number {
    return this.#takeMail(id, IDLE, THINKING);
  }

  /** Thinking to idle and back, in one swap. Returns the messages, as `begin` does. */
  beginAgain(id: number): number {
    return this.#takeMail(id, THINKING, THINKING);
  }

  /** Thinking to done or failed, for good. Returns the unread messages, as `begin` does. */
  end(id: number, status: number): number {
    return this.#takeMail(id, THINKING, status);
  }

  /** Between thinking and tool, or from thinking to idle. Messages stay. */
  move(id: number, from: number, to: number): void {
    const at = this.#at(id, CONTROL);
    for (let control = from; ; ) {
      const found = Atomics.compareExchange(this.#words, at, control, (control & ~STATUS_MASK) | to);
      if (found === control) return;
      control = found;
    }
  }

  /** Thinking to waiting, unless there is a message. Returns whether it waits. */
  wait(id: number): boolean {
    return Atomics.compareExchange(this.#words, this.#at(id, CONTROL), THINKING, WAITING) === THINKING;
  }

  /**
   * Leaves a message, and makes a waiting agent idle. Returns the status that it found; if that is done or
   * failed, the message is still the caller's.
   */
  deliver(id: number, message: number): number {
    const at = this.#at(id, CONTROL);
    for (let control = Atomics.load(this.#words, at); ; ) {
      const status = control & STATUS_MASK;
      if (status >= DONE) return status;
      this.#words[nextOf(message)] = control & ~STATUS_MASK;
      const next = message | (status === WAITING ? IDLE : status);
      const found = Atomics.compareExchange(this.#words, at, control, next);
      if (found === control) return status;
      control = found;
    }
  }

  /** The message sent before this one, or 0. */
  olderThan(message: number): number {
    return this.#words[nextOf(message)]!;
  }

  // Guessing an empty mailbox saves a load, and a wrong guess returns the word.
  #takeMail(id: number, from: number, to: number): number {
    const at = this.#at(id, CONTROL);
    for (let control = from; ; ) {
      const found = Atomics.compareExchange(this.#words, at, control, to);
      if (found === control) return control & ~STATUS_MASK;
      control = found;
    }
  }

  #at(id: number, field: number): number {
    return this.#base + id * AGENT_WORDS + field;
  }
}
