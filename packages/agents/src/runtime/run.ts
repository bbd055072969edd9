import { inspect } from 'node:util';
import { skuaError } from '@skua/core/values';
import { Heap, heapLayout } from '../memory/heap.js';
import { pack, unpack } from '../memory/parcels.js';
import { ReadyQueue, readyQueueWords } from './ready-queue.js';
import { DONE, IDLE, Roster, rosterWords, THINKING, WAITING } from './roster.js';

// A run's buffer, in order: these words, a double for each agent, the ready queue, the roster, and a heap of
// states and messages.
/** 1 from the spawning of a recruit until a thread answers it. */
const RECRUITING = 0;
/** 1 once any thread has given up on the run. */
const HALTED = 1;
const HEADER_WORDS = 32;
const DOUBLE_WORDS = 2;

const NO_MESSAGES: readonly never[] = Object.freeze([]);

/** What a thread needs to join a run. */
export interface Ticket {
  readonly id: string;
  readonly memory: SharedArrayBuffer;
  readonly board: SharedArrayBuffer;
  readonly agents: number;
}

/** One thread's view of the memory that the agents of a run share. */
export class Run {
  readonly agents: number;
  readonly ready: ReadyQueue;
  readonly roster: Roster;
  readonly #words: Int32Array;
  /** As on the blackboard, a number is kept as itself: a state that is one has the address 0. */
  readonly #numbers: Float64Array;
  readonly #heap: Heap;
  readonly #firstChunk: number;

  constructor({ memory, agents }: Ticket) {
    const words = new Int32Array(memory);
    const queueBase = HEADER_WORDS + agents * DOUBLE_WORDS;
    const rosterBase = queueBase + readyQueueWords(agents);
    const layout = heapLayout(rosterBase + rosterWords(agents), words.length);
    const full = () =>
      skuaError(
        'ERR_SKUA_LIMIT',
        `The states and unread messages of ${agents} agents do not fit in the run's ${memory.byteLength} bytes. ` +
          'Raise `bytes`, or send fewer or smaller messages.',
      );
    if (layout.chunks <= 0) throw full();
    this.agents = agents;
    this.ready = new ReadyQueue(words, queueBase, agents);
    this.roster = new Roster(words, rosterBase);
    this.#words = words;
    this.#numbers = new Float64Array(memory, HEADER_WORDS * words.BYTES_PER_ELEMENT, agents);
    this.#heap = new Heap(words, layout, { full });
    this.#firstChunk = layout.base;
  }

  /** Makes an idle agent of each state, whatever the buffer held. No other thread may have the ticket yet. */
  start(states: readonly unknown[]): void {
    this.#words.fill(0, 0, this.#firstChunk);
    for (let id = 0; id < this.agents; id++) this.saveState(id, states[id]);
    this.ready.start(this.agents);
  }

  get halted(): boolean {
    return Atomics.load(this.#words, HALTED) === 1;
  }

  halt(): void {
    Atomics.store(this.#words, HALTED, 1);
  }

  /** Whether the caller should spawn a recruit: agents are ready, and none is on its way. */
  startRecruiting(): boolean {
    return (
      Atomics.load(this.#words, RECRUITING) === 0 &&
      this.ready.length > 0 &&
      Atomics.compareExchange(this.#words, RECRUITING, 0, 1) === 0
    );
  }

  stopRecruiting(): void {
    Atomics.store(this.#words, RECRUITING, 0);
  }

  loadState(id: number): unknown {
    const address = this.roster.stateOf(id);
    return address === 0 ? this.#numbers[id] : unpack(this.#heap, address);
  }

  /** If this throws, the agent keeps the state that it had. */
  saveState(id: number, state: unknown): void {
    if (typeof state === 'number' && this.roster.stateOf(id) === 0) this.#numbers[id] = state;
    else this.#replaceState(id, state);
  }

  #replaceState(id: number, state: unknown): void {
    const address = this.roster.stateOf(id);
    if (typeof state === 'number') {
      this.#numbers[id] = state;
      this.#heap.free(address);
      this.roster.setState(id, 0);
    } else {
      this.roster.setState(id, pack(this.#heap, state, "kept in an agent's state", address));
    }
  }

  /** Makes a thinking agent idle, at the back of the queue. */
  requeue(id: number): void {
    this.roster.move(id, THINKING, IDLE);
    this.ready.add(id);
  }

  send(id: number, message: unknown): boolean {
    const address = pack(this.#heap, message, 'sent to an agent');
    const status = this.roster.deliver(id, address);
    if (status === WAITING) this.ready.add(id);
    if (status >= DONE) this.#heap.free(address);
    return status < DONE;
  }

  /** Decodes and frees the messages from `newest` back, and returns them oldest first. */
  open(newest: number): readonly unknown[] {
    return newest === 0 ? NO_MESSAGES : this.#unpackMail(newest);
  }

  #unpackMail(newest: number): unknown[] {
    const messages: unknown[] = [];
    for (let address = newest; address !== 0; ) {
      const older = this.roster.olderThan(address);
      messages.push(unpack(this.#heap, address));
      this.#heap.free(address);
      address = older;
    }
    return messages.reverse();
  }

  checkId(id: number): number {
    if (Number.isInteger(id) && id >= 0 && id < this.agents) return id;
    throw skuaError(
      'ERR_SKUA_AGENT',
      `There is no agent ${inspect(id)}. The ids in this run are the integers from 0 to ${this.agents - 1}.`,
    );
  }
}
