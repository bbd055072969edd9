import { availableParallelism } from 'node:os';
import { clearInterval, setImmediate, setInterval, setTimeout } from 'node:timers';
import { now, TIME_SLICE } from '../shared/clock.js';
import { HOST, LOGGING } from '../shared/layout.js';
import { Rest } from '../shared/sleep/sleep.js';
import { SpinPolicy } from '../shared/spin-policy.js';
import type { Region } from './region.js';

/** How many records the host reads before their promise callbacks get to run. */
const BATCH = 256;
/** How long the host may spin for a result, in milliseconds: about the CPU time of parking and being woken. */
const SPIN_TIME = 0.04;
const POLLS_PER_CLOCK = 32;
const DECODES_PER_CLOCK = 8;
/** With this many calls outstanding, the host looks for results at most this often, in milliseconds. */
const BURST = 32;
const LOOK_INTERVAL = 0.005;
/**
 * With this many calls outstanding for each worker, the host dozes between looks. Waking for each result, or
 * spinning on a core that a worker needs, would cost as much as a small task.
 */
const DEEP_QUEUE = 8;
const DOZE_MS = 1;
const WATCHDOG_MS = 20;

const settled = Promise.resolve();

export interface Receiver {
  readonly calls: { readonly size: number };
  readonly unsettled: number;
  /** True if the record held just a number. */
  receive(record: number): boolean;
  progressed(): void;
  flushBacklog(): void;
}

/** Reads the host's inbox while any call has a record, and keeps the process alive while work is outstanding. */
export class Collector {
  /** Unsettled calls that can go on only when their consumer asks, and so do not keep the process alive. */
  dormant = 0;
  readonly #region: Region;
  readonly #receiver: Receiver;
  #state: 'off' | 'running' | 'parked' = 'off';
  /** A `waitAsync` is pending. It cannot be withdrawn, so the next park uses it again. */
  #waiting = false;
  #waitingSince = 0;
  readonly #policy = new SpinPolicy(4 * SPIN_TIME);
  #yieldAt = 0;
  #lookedAt = 0;
  /** A pending `waitAsync` keeps no process alive, so the watchdog's timer does that too. */
  #watchdog: NodeJS.Timeout | undefined;
  #holding = false;
  /** Ends a doze. */
  #alarm: NodeJS.Timeout | undefined;
  readonly #hasSpareCore: boolean;
  #wasLate = false;

  constructor(region: Region, receiver: Receiver) {
    this.#region = region;
    this.#receiver = receiver;
    this.#hasSpareCore = region.threads < availableParallelism();
  }

  /** A call has been queued. */
  expect(): void {
    if (this.#state === 'off') {
      this.#state = 'running';
      settled.then(this.#turn);
    } else if (this.#state === 'parked' && !this.#holding) {
      this.#updateHold();
    }
  }

  /** The amount of outstanding work has changed, other than by a result. */
  review(): void {
    if (this.#state === 'parked' && this.#receiver.calls.size === 0) this.#region.sleep.wake(HOST);
    this.#updateHold();
  }

  /** Reads everything that has arrived. */
  drain(): void {
    while (!this.#region.inbox.isEmpty()) this.#readBatch();
  }

  close(): void {
    clearInterval(this.#watchdog);
    this.#region.sleep.wake(HOST);
  }

  readonly #hasMail = () => !this.#region.inbox.isEmpty();

  readonly #turn = (): void => {
    const receiver = this.#receiver;
    if (receiver.calls.size === 0) {
      this.#stop();
      return;
    }
    const time = this.#keepDistance();
    if (!this.#hasMail() && !this.#wait(time)) return;
    if (this.#waitingSince !== 0) this.#policy.waited(time - this.#waitingSince);
    this.#waitingSince = 0;
    if (time > this.#yieldAt) {
      setImmediate(this.#turnAfterEvents);
      return;
    }
    this.#readBatch();
    receiver.flushBacklog();
    if (receiver.calls.size === 0) this.#stop();
    else settled.then(this.#turn);
  };

  readonly #turnAfterEvents = (): void => {
    this.#yieldAt = now() + TIME_SLICE;
    this.#turn();
  };

  readonly #onWoken = (): void => {
    this.#waiting = false;
    this.#resume();
  };

  readonly #resume = (): void => {
    if (this.#state !== 'parked') return;
    this.#state = 'running';
    this.#region.sleep.unpark(HOST);
    this.#turnAfterEvents();
  };

  /** Reading right behind a worker takes away each cache line just as it needs it again. Returns the time. */
  #keepDistance(): number {
    let time = now();
    if (this.#receiver.calls.size >= BURST && this.#waitingSince === 0 && this.#hasSpareCore) {
      while (time < this.#lookedAt + LOOK_INTERVAL) time = now();
    }
    return (this.#lookedAt = time);
  }

  /** True if a record has arrived meanwhile. Otherwise the host has parked, and a new turn will follow. */
  #wait(time: number): boolean {
    const begins = this.#waitingSince === 0;
    const isDeep = this.#receiver.calls.size >= DEEP_QUEUE * this.#region.threads;
    if (begins) this.#waitingSince = time;
    if (begins && (!isDeep || this.#hasSpareCore) && this.#spin(time + (isDeep ? LOOK_INTERVAL : SPIN_TIME)))
      return true;
    this.#park(begins && isDeep ? Rest.DOZING : Rest.IDLE);
    return false;
  }

  #spin(deadline: number): boolean {
    if (!this.#policy.shouldSpin()) return false;
    let found = false;
    for (let polls = 1; !found && (polls % POLLS_PER_CLOCK !== 0 || now() < deadline); polls++) {
      found = this.#hasMail();
    }
    this.#policy.spun(found);
    return found;
  }

  #readBatch(): void {
    const { inbox, records } = this.#region;
    for (let count = 0, decoded = 0; count < BATCH; count++) {
      const at = inbox.take();
      if (at === 0) break;
      const isNumber = this.#receiver.receive(records.idAt(at));
      // Large results take long to decode.
      if (!isNumber && ++decoded % DECODES_PER_CLOCK === 0 && now() > this.#yieldAt) break;
    }
    this.#receiver.progressed();
  }

  #park(rest: Rest): void {
    const { sleep } = this.#region;
    if (sleep.park(HOST, rest, this.#hasMail)) {
      this.#waiting ||= sleep.wait(HOST, rest)?.then(this.#onWoken) !== undefined;
      if (this.#waiting) {
        this.#state = 'parked';
        if (rest === Rest.DOZING)
          this.#alarm = this.#alarm?.refresh() ?? setTimeout(this.#resume, DOZE_MS).unref();
        this.#updateHold();
        return;
      }
    }
    sleep.unpark(HOST);
    settled.then(this.#turn);
  }

  #stop(): void {
    this.#state = 'off';
    this.#waitingSince = 0;
    this.#updateHold();
  }

  #updateHold(): void {
    const holds = this.#receiver.unsettled > this.dormant || this.#isLogging();
    if (holds === this.#holding) return;
    this.#holding = holds;
    if (holds) (this.#watchdog ??= setInterval(this.#watch, WATCHDOG_MS)).ref();
    else this.#watchdog?.unref();
  }

  /** A worker sets its word before it sends the result, so a plain read sees it. */
  #isLogging(): boolean {
    const { words, threads } = this.#region;
    for (let worker = 0; worker < threads; worker++) {
      if (words[LOGGING + worker] !== 0) return true;
    }
    return false;
  }

  readonly #watch = (): void => {
    const { sleep } = this.#region;
    this.#receiver.flushBacklog();
    const isLate = sleep.anyLate();
    if (isLate && this.#wasLate) sleep.rouseAll();
    this.#wasLate = isLate;
    this.#updateHold();
    if (this.#holding) return;
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  };
}
