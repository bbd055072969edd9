/**
 * Cleans up after a dead worker, from the records alone.
 *
 * A record that it was running is *lost*. A fork, spawn or constant that it had made is an *orphan*. The call
 * of each lost record is cancelled, which stops the orphans. The host frees orphans as they stop, and ends a
 * lost record only when none is left beneath it, so a task still ends after its children.
 */
import { setTimeout } from 'node:timers';
import type { SkuaError } from '../errors.js';
import { Gate } from '../shared/gate.js';
import { Inbox } from '../shared/inbox.js';
import { Field, LOGGING, Thread, threadBlock, threadOf } from '../shared/layout.js';
import { holderOf, KIND_MASK, Kind, Queue, Status, statusOf } from '../shared/records.js';
import type { Dispatcher } from './dispatcher.js';
import type { Region } from './region.js';

const POLL_MS = 2;
/** The words of a worker's block that its replacement must find cleared. */
const PER_LIFE = [
  Thread.RUNNING,
  Thread.PAUSED,
  Thread.ABANDONED,
  Thread.WAITING_ON,
  Thread.GARBAGE,
  Thread.BEAT,
];

export interface Burial {
  /** The worker had work of some call, and of one that learns of its death. */
  readonly heldWork: boolean;
  readonly toldCaller: boolean;
  /** The queues can still be used. */
  readonly repaired: boolean;
}

export class Recovery {
  readonly #region: Region;
  readonly #dispatcher: Dispatcher;
  /** Each with the error that its owner will get. */
  readonly #lost = new Map<number, unknown>();
  /** Forks and spawns, each with its parent. */
  readonly #orphans = new Map<number, number>();
  /** By parent: how many of its orphans are left, and its constants, which they may be reading. */
  readonly #beneath = new Map<number, { orphans: number; constants: number[] }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(region: Region, dispatcher: Dispatcher) {
    this.#region = region;
    this.#dispatcher = dispatcher;
  }

  bury(tag: number, describe: (task: string) => SkuaError): Burial {
    const { records, queues, sleep, words } = this.#region;
    const dispatcher = this.#dispatcher;
    const index = threadOf(tag);
    const repaired = queues.recover(index);
    const wasInQueue = new Gate(words, index).open();
    for (const word of PER_LIFE) {
      Atomics.store(words, threadBlock(index) + word, 0);
    }
    Atomics.store(words, LOGGING + index, 0);
    sleep.forget(index);
    this.#discardMail(index);
    dispatcher.collector.drain();

    const running: number[] = [];
    const unsent: number[] = [];
    const forgotten: [record: number, queue: number][] = [];
    records.scan((id, state) => {
      const status = statusOf(state);
      const holder = holderOf(state);
      const kind = records.get(id, Field.KIND) & KIND_MASK;
      // A record that its living owner has reused since `state` was read is neither lost nor an orphan.
      if (records.get(id, Field.OWNER) === tag && statusOf(records.state(id)) !== Status.FREE)
        this.#adopt(id, kind);
      if (status === Status.RUNNING && holder === tag) running.push(id);
      else if (status === Status.DONE && holder === tag && kind === Kind.CALL) unsent.push(id);
      // It had the ids of its pinned calls, and perhaps one that it had just taken from the injector.
      else if (
        status === Status.QUEUED &&
        (holder === Queue.PINNED + index || (wasInQueue && holder === Queue.CALLS))
      ) {
        forgotten.push([id, holder]);
      }
    });
    for (const id of unsent) dispatcher.finish(dispatcher.callOf(id)!);
    const turnOf = (id: number) => dispatcher.callOf(id)?.turn ?? 0;
    for (const [id, queue] of forgotten.sort(([a], [b]) => turnOf(a) - turnOf(b))) {
      if (statusOf(records.state(id)) === Status.QUEUED) dispatcher.offerAgain(id, queue);
    }
    let toldCaller = false;
    for (const id of running) {
      const call = dispatcher.callOf(records.get(id, Field.ROOT));
      const error = call?.cancellation?.reason ?? describe(call?.task.name ?? '(unknown)');
      this.#lost.set(id, error);
      if (call === undefined || call.cancellation !== undefined) continue;
      toldCaller = true;
      dispatcher.cancel(call, error);
    }
    dispatcher.flushBacklog();
    this.#advance();
    this.#region.audit();
    return { heldWork: running.length > 0, toldCaller, repaired };
  }

  /** The notes are about work that died with it, or about pinned calls, which are offered afresh. */
  #discardMail(worker: number): void {
    const { records, words } = this.#region;
    const inbox = new Inbox(words, worker);
    while (!inbox.isEmpty()) {
      const at = inbox.take();
      if (at !== 0) records.free(records.idAt(at));
    }
  }

  #adopt(id: number, kind: number): void {
    const parent = this.#region.records.get(id, Field.PARENT);
    const beneath = this.#beneath.get(parent) ?? { orphans: 0, constants: [] };
    this.#beneath.set(parent, beneath);
    if (kind === Kind.CONSTANT) {
      beneath.constants.push(id);
    } else {
      beneath.orphans++;
      this.#orphans.set(id, parent);
    }
  }

  #advance(): void {
    const { records } = this.#region;
    const ready = [...this.#lost.keys()].filter((id) => !this.#beneath.get(id)?.orphans);
    for (const id of this.#orphans.keys()) {
      if (records.withdraw(id) || statusOf(records.state(id)) === Status.DONE) this.#freeOrphan(id, ready);
    }
    const endedAny = ready.length > 0;
    for (let id = ready.pop(); id !== undefined; id = ready.pop()) this.#endLost(id, ready);
    if (endedAny) this.#region.audit();
    this.#dispatcher.collector.review();
    if (this.#lost.size + this.#orphans.size === 0 || this.#timer !== undefined) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#advance();
    }, POLL_MS).unref();
  }

  #freeOrphan(id: number, ready: number[]): void {
    const parent = this.#orphans.get(id)!;
    this.#orphans.delete(id);
    this.#region.payloads.dispose(id);
    if (--this.#beneath.get(parent)!.orphans === 0 && this.#lost.has(parent)) ready.push(parent);
  }

  #endLost(id: number, ready: number[]): void {
    const { records, payloads, sleep } = this.#region;
    const error = this.#lost.get(id);
    this.#lost.delete(id);
    for (const constant of this.#beneath.get(id)?.constants ?? []) payloads.dispose(constant);
    this.#beneath.delete(id);
    const call =
      (records.get(id, Field.KIND) & KIND_MASK) === Kind.CALL ? this.#dispatcher.callOf(id) : undefined;
    if (call !== undefined) {
      this.#dispatcher.finish(call);
    } else if (this.#orphans.has(id)) {
      this.#freeOrphan(id, ready);
    } else {
      const owner = records.get(id, Field.OWNER);
      payloads.writeFailure(id, error, owner);
      records.finish(id);
      sleep.wakeJoiner(threadOf(owner));
    }
  }
}
