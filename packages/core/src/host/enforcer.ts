/** Deals with cancelled calls that are still running after `killAfter`. */
import { setTimeout } from 'node:timers';
import { now } from '../shared/clock.js';
import { Gate } from '../shared/gate.js';
import { Field, Thread } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Cancel, holderOf, Status, statusOf } from '../shared/records.js';
import type { Call } from './call.js';
import type { Region } from './region.js';
import type { WorkerThread } from './worker-thread.js';

/** How long a worker has to answer an audit before it counts as stuck in synchronous code. */
const ANSWER_MS = 40;
/** An audit takes time in proportion to the records, so the next waits this many times as long as it took. */
const REST_FACTOR = 10;
/** The least time for which a worker with abandoned tasks, and no others, may be silent. */
const PATROL_MS = 1000;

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
  #patrolling = false;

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
      if (!this.#auditing) this.#audit(0);
      if (!this.#patrolling) this.#patrol();
    }, this.#killAfter).unref();
  }

  #audit(rest: number): void {
    this.#auditing = this.#overdue.size > 0;
    if (!this.#auditing) return;
    const audited = [...this.#overdue];
    const epoch = this.#region.audit();
    setTimeout(
      () => {
        const started = now();
        for (const call of audited) {
          if (call.record === NONE) this.#overdue.delete(call);
        }
        const left = audited.filter((call) => call.record !== NONE);
        if (left.length > 0) this.#judge(new Map(left.map((call) => [call.record, call])), epoch);
        this.#audit((now() - started) * REST_FACTOR);
      },
      Math.max(ANSWER_MS, rest),
    ).unref();
  }

  /** Abandoned code has no record. If it resumes and never returns, only its worker's silence shows it. */
  #patrol(): void {
    this.#patrolling = true;
    const epoch = this.#region.audit();
    setTimeout(
      () => {
        const suspects = this.#workers().filter(
          ({ index }) => this.#region.read(index, Thread.ABANDONED) > 0,
        );
        for (const worker of suspects) {
          if (this.#isSilent(worker, epoch)) this.#killIf(worker, (roots) => roots.length === 0);
        }
        this.#patrolling = false;
        if (suspects.length + this.#overdue.size > 0) this.#patrol();
      },
      Math.max(PATROL_MS, this.#killAfter),
    ).unref();
  }

  #isSilent({ index }: WorkerThread, epoch: number): boolean {
    return ((this.#region.read(index, Thread.AUDITED) - epoch) | 0) < 0;
  }

  #judge(overdue: Map<number, Call>, epoch: number): void {
    const region = this.#region;
    const held = holdings(region);
    const rootsOf = (worker: WorkerThread) => [...(held.get(worker.tag) ?? [])];
    const involved = this.#workers().filter((worker) => rootsOf(worker).some((root) => overdue.has(root)));
    const silent = involved.filter((worker) => this.#isSilent(worker, epoch));
    const areOverdue = (roots: number[]) => roots.length > 0 && roots.every((root) => overdue.has(root));
    const blocked = new Set(silent.flatMap(rootsOf));
    for (const worker of involved) {
      // A worker in a join is only waiting for the culprit. One that answers matters only to shared memory.
      const guilty = silent.includes(worker)
        ? region.read(worker.index, Thread.WAITING_ON) === 0
        : rootsOf(worker).some((root) => overdue.get(root)?.shared && !blocked.has(root));
      if (guilty && areOverdue(rootsOf(worker))) this.#killIf(worker, areOverdue);
    }
  }

  /** Decides, from the calls that the worker holds, at a moment when it cannot take on another. */
  #killIf(worker: WorkerThread, mayDie: (roots: number[]) => boolean): void {
    const gate = new Gate(this.#region.words, worker.index);
    if (worker.killed || !gate.tryHold()) return;
    if (mayDie([...(holdings(this.#region).get(worker.tag) ?? [])])) worker.kill();
    else gate.open();
  }
}
