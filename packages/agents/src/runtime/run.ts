import { inspect } from 'node:util';
import { skuaError } from '@skua/core/values';
import { allocate } from '../memory/allocate.js';
import { Heap, heapLayout, MAX_BYTES } from '../memory/heap.js';
import { pack, unpack } from '../memory/parcels.js';
import { ReadyQueue, readyQueueWords } from './ready-queue.js';
import { DONE, Roster, rosterWords, WAITING } from './roster.js';

// A run's buffer, in order: these words, a double for each agent, the ready queue, the roster, and a heap of
// states and messages.
/** 1 from the spawning of a recruit until a thread answers it. */
const RECRUITING = 0;
/** 1 once any thread has given up on the run. */
const HALTED = 1;
const HEADER_WORDS = 32;
const DOUBLE_WORDS = 2;

/** Every run pays to zero this and to collect it. */
const DEFAULT_BYTES = 2 ** 20;
const DEFAULT_BYTES_PER_AGENT = 1024;

const NO_MESSAGES: readonly never[] = Object.freeze([]);

/** What a thread needs to join a run. */
export interface Ticket {
  readonly id: string;
  readonly memory: SharedArrayBuffer;
  readonly board: SharedArrayBuffer;
  readonly agents: number;
}

export function allocateRun(agents: number, bytes: number | undefined): SharedArrayBuffer {
  const roomy = Math.min(MAX_BYTES, DEFAULT_BYTES + agents * DEFAULT_BYTES_PER_AGENT);
  return allocate(bytes ?? roomy, 'a run');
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
    const address = this.roster.stateOf(id);
    if (typeof state === 'number') {
      this.#numbers[id] = state;
      this.#heap.free(address);
      this.roster.setState(id, 0);
    } else {
      this.roster.setState(id, pack(this.#heap, state, "kept in an agent's state", address));
    }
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
    if (newest === 0) return NO_MESSAGES;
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
