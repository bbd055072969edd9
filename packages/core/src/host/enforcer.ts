/** Deals with cancelled calls that are still running after `killAfter`. */
import { setTimeout } from 'node:timers';
import { Gate } from '../shared/gate.js';
import { Field, Thread } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Cancel, holderOf, Status, statusOf } from '../shared/records.js';
import type { Call } from './call.js';
import type { Region } from './region.js';
import type { WorkerThread } from './worker-thread.js';

/** How long a worker has to answer an audit before it counts as stuck in synchronous code. */
const ANSWER_MS = 40;

/** By worker tag: the calls of which it is running some work. */
export function holdings({ records }: Region): Map<number, Set<number>> {
  const byWorker = new Map<number, Set<number>>();
  records.scan((id, state) => {
    if (statusOf(state) !== Status.RUNNING) return;
    const roots = byWorker.get(holderOf(state)) ?? new Set();
    byWorker.set(holderOf(state), roots.add(records.get(id, Field.ROOT)));
  });
  return byWorker;
}

export class Enforcer {
  readonly #region: Region;
  readonly #killAfter: number;
  readonly #workers: () => WorkerThread[];
  readonly #overdue = new Set<Call>();
  #auditing = false;

  constructor(region: Region, killAfter: number, workers: () => WorkerThread[]) {
    this.#region = region;
    this.#killAfter = killAfter;
    this.#workers = workers;
  }

  watch(call: Call): void {
    if (this.#killAfter === Infinity) return;
    call.timer = setTimeout(() => {
      // Asynchronous code may simply be left behind, unless it could still write to the caller's memory.
      if (!call.shared) this.#region.records.cancel(call.record, Cancel.ABANDONED);
      this.#overdue.add(call);
      if (!this.#auditing) this.#audit();
    }, this.#killAfter).unref();
  }

  #audit(): void {
    this.#auditing = this.#overdue.size > 0;
    if (!this.#auditing) return;
    const audited = [...this.#overdue];
    const epoch = this.#region.audit();
    setTimeout(() => {
      for (const call of audited) {
        if (call.record === NONE) this.#overdue.delete(call);
      }
      const left = audited.filter((call) => call.record !== NONE);
      if (left.length > 0) this.#judge(new Map(left.map((call) => [call.record, call])), epoch);
      this.#audit();
    }, ANSWER_MS).unref();
  }

  #judge(overdue: Map<number, Call>, epoch: number): void {
    const region = this.#region;
    const held = holdings(region);
    const rootsOf = (worker: WorkerThread) => [...(held.get(worker.tag) ?? [])];
    const involved = this.#workers().filter((worker) => rootsOf(worker).some((root) => overdue.has(root)));
    const silent = involved.filter(({ index }) => ((region.read(index, Thread.AUDITED) - epoch) | 0) < 0);
    const blocked = new Set(silent.flatMap(rootsOf));
    for (const worker of involved) {
      // A worker in a join is only waiting for the culprit. One that answers matters only to shared memory.
      const guilty = silent.includes(worker)
        ? region.read(worker.index, Thread.WAITING_ON) === 0
        : rootsOf(worker).some((root) => overdue.get(root)?.shared && !blocked.has(root));
      if (guilty && !worker.killed && rootsOf(worker).every((root) => overdue.has(root)))
        this.#kill(worker, overdue);
    }
  }

  #kill(worker: WorkerThread, overdue: Map<number, Call>): void {
    const gate = new Gate(this.#region.words, worker.index);
    if (!gate.tryHold()) return;
    const roots = [...(holdings(this.#region).get(worker.tag) ?? [])];
    if (roots.length > 0 && roots.every((root) => overdue.has(root))) worker.kill();
    else gate.open();
  }
}
