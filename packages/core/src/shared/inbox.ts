import { pushLinked } from './free-lists.js';
import { Field, Thread, threadBlock } from './layout.js';

/** How many links one `take` may turn round, so that a flood does not stall the receiver. */
const REVERSAL_STEP = 4096;

/** Sends the record at address `at`. It never fails, since the records are the list. */
export function post(words: Int32Array, thread: number, at: number): void {
  pushLinked(words, threadBlock(thread) + Thread.INBOX, at);
}

/** The receiving end: records from any number of senders, each sender's in the order sent. */
export class Inbox {
  readonly #words: Int32Array;
  readonly #head: number;
  #newestFirst = 0;
  #oldestFirst = 0;

  constructor(words: Int32Array, thread: number) {
    this.#words = words;
    this.#head = threadBlock(thread) + Thread.INBOX;
  }

  isEmpty(): boolean {
    return (this.#newestFirst | this.#oldestFirst) === 0 && Atomics.load(this.#words, this.#head) === 0;
  }

  /** The next record's address. 0 means that there is none, or none in order yet: ask `isEmpty`. */
  take(): number {
    if (this.#newestFirst !== 0 || this.#oldestFirst === 0) {
      if (this.isEmpty()) return 0;
      this.#reverse();
      if (this.#newestFirst !== 0) return 0;
    }
    const at = this.#oldestFirst;
    this.#oldestFirst = this.#words[at + Field.LINK]!;
    return at;
  }

  #reverse(): void {
    const words = this.#words;
    let at = this.#newestFirst || Atomics.exchange(words, this.#head, 0);
    let reversed = this.#oldestFirst;
    for (let step = 0; at !== 0 && step < REVERSAL_STEP; step++) {
      const older = words[at + Field.LINK]!;
      words[at + Field.LINK] = reversed;
      reversed = at;
      at = older;
    }
    this.#newestFirst = at;
    this.#oldestFirst = reversed;
  }
}
