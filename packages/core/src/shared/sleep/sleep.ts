import { HOST, JOINER_COUNT, PARKED_COUNT, SEARCHER, Thread, threadBlock } from '../layout.js';

/** The values of a thread's SLEEP word. README.md has the protocol and the argument for it. */
export enum Rest {
  AWAKE = 0,
  /** Parked, with no task in flight. */
  IDLE = 1,
  /** Parked, but a task that is awaiting something may resume at any time and keep the thread busy. */
  AWAITING = 2,
  /** The same, and with no slot for another call. */
  FULL = 3,
  /** The host, parked for a moment only. A result need not wake it while more calls are queued. */
  DOZING = 4,
  /** Notified, and not yet running. */
  WOKEN = 5,
}

/** How many AWAITING or FULL workers are woken in place of one IDLE worker. */
const UNSURE_WAKES = 2;

const sleepWord = (thread: number) => threadBlock(thread) + Thread.SLEEP;
const joinWord = (thread: number) => threadBlock(thread) + Thread.JOIN_SLEEP;

export class Sleep {
  readonly #words: Int32Array;
  readonly #workers: number;

  constructor(words: Int32Array, workers: number) {
    this.#words = words;
    this.#workers = workers;
  }

  /**
   * Announces the thread as parked, then looks for work once more. True means that it found none and may
   * wait. Either way, `unpark` must follow.
   */
  park(thread: number, rest: number, hasWork: () => boolean): boolean {
    if (thread !== HOST) Atomics.add(this.#words, PARKED_COUNT, 1);
    Atomics.store(this.#words, sleepWord(thread), rest);
    return !hasWork();
  }

  /** Resolves when the thread is woken, or is undefined if it has been already. The event loop runs meanwhile. */
  wait(thread: number, rest: number): Promise<unknown> | undefined {
    const waiter = Atomics.waitAsync(this.#words, sleepWord(thread), rest);
    return waiter.async ? waiter.value : undefined;
  }

  unpark(thread: number): void {
    const before = Atomics.exchange(this.#words, sleepWord(thread), Rest.AWAKE);
    if (before !== Rest.AWAKE && thread !== HOST) Atomics.sub(this.#words, PARKED_COUNT, 1);
  }

  /** For news that only this thread can act on. Says whether it was parked. */
  wake(thread: number): boolean {
    return this.#wakeIf(thread, Rest.DOZING);
  }

  restOf(thread: number): Rest {
    return Atomics.load(this.#words, sleepWord(thread));
  }

  /** For work that any worker can take; `needsSlot` for a call. */
  wakeAny(needsSlot: boolean): void {
    if (this.anyParked()) this.#wakeParked(needsSlot);
  }

  #wakeParked(needsSlot: boolean): void {
    if (Atomics.load(this.#words, SEARCHER) !== 0) return;
    for (let worker = 0; worker < this.#workers; worker++) {
      if (this.#wakeIf(worker, Rest.IDLE)) return;
    }
    let woken = 0;
    for (let worker = 0; worker < this.#workers && woken < UNSURE_WAKES; worker++) {
      if (this.#wakeIf(worker, needsSlot ? Rest.AWAITING : Rest.FULL)) woken++;
    }
  }

  wakeAll(): void {
    for (let worker = 0; worker < this.#workers; worker++) this.wake(worker);
  }

  /** Also notifies those already woken, in case their waker died or overflowed its stack before it could. */
  rouseAll(): void {
    for (let worker = 0; worker < this.#workers; worker++) {
      this.wake(worker);
      Atomics.notify(this.#words, sleepWord(worker));
      Atomics.store(this.#words, joinWord(worker), 0);
      Atomics.notify(this.#words, joinWord(worker));
    }
  }

  anyParked(): boolean {
    return Atomics.load(this.#words, PARKED_COUNT) !== 0;
  }

  /** Whether a worker has been woken and has not answered. */
  anyLate(): boolean {
    for (let worker = 0; worker < this.#workers; worker++) {
      if (this.restOf(worker) === Rest.WOKEN) return true;
    }
    return false;
  }

  /** Tries to become the one worker on which wakers rely. */
  startSearching(worker: number): boolean {
    return Atomics.compareExchange(this.#words, SEARCHER, 0, worker + 1) === 0;
  }

  /** The worker must then either park, or call `wakeAny` if it leaves work behind. */
  stopSearching(worker: number): void {
    Atomics.compareExchange(this.#words, SEARCHER, worker + 1, 0);
  }

  /** Blocks a worker in a join of the call `root`, unless a last look finds that it can go on. */
  parkJoiner(worker: number, root: number, canGoOn: () => boolean): void {
    const words = this.#words;
    Atomics.store(words, threadBlock(worker) + Thread.WAITING_ROOT, root);
    Atomics.add(words, JOINER_COUNT, 1);
    Atomics.store(words, joinWord(worker), 1);
    try {
      if (!canGoOn()) Atomics.wait(words, joinWord(worker), 1);
    } finally {
      Atomics.store(words, joinWord(worker), 0);
      Atomics.sub(words, JOINER_COUNT, 1);
    }
  }

  /** The notification does not depend on the word, which an interrupted waker may have cleared already. */
  wakeJoiner(worker: number): void {
    if (Atomics.load(this.#words, JOINER_COUNT) === 0) return;
    Atomics.store(this.#words, joinWord(worker), 0);
    Atomics.notify(this.#words, joinWord(worker));
  }

  /** For a new fork of the call `root`, with which its waiting joiners may be able to help. */
  wakeJoiners(root: number): void {
    if (Atomics.load(this.#words, JOINER_COUNT) === 0) return;
    for (let worker = 0; worker < this.#workers; worker++) {
      if (Atomics.load(this.#words, threadBlock(worker) + Thread.WAITING_ROOT) === root)
        this.wakeJoiner(worker);
    }
  }

  /** Makes the worker's next fork or join take the slow path, which publishes forks and notices cancellation. */
  poke(worker: number): void {
    const beat = threadBlock(worker) + Thread.BEAT;
    if (Atomics.load(this.#words, beat) !== 0) Atomics.store(this.#words, beat, 0);
  }

  pokeAll(): void {
    for (let worker = 0; worker < this.#workers; worker++) this.poke(worker);
  }

  /** Makes every worker look at the epochs, whatever it is doing. */
  alertAll(): void {
    this.pokeAll();
    this.wakeAll();
  }

  /** Undoes what a dead worker had announced, and repeats any wake-up that it died in the middle of. */
  forget(dead: number): void {
    this.stopSearching(dead);
    this.unpark(dead);
    if (Atomics.exchange(this.#words, joinWord(dead), 0) === 1) Atomics.sub(this.#words, JOINER_COUNT, 1);
    this.rouseAll();
    Atomics.notify(this.#words, sleepWord(HOST));
  }

  #wakeIf(thread: number, deepest: number): boolean {
    const word = sleepWord(thread);
    const rest = Atomics.load(this.#words, word);
    if (rest === Rest.AWAKE || rest > deepest) return false;
    // If this fails, someone else has woken the thread, or it has got up and will look for work again.
    if (Atomics.compareExchange(this.#words, word, rest, Rest.WOKEN) !== rest) return false;
    Atomics.notify(this.#words, word);
    return true;
  }
}
