/** Runs a record that this worker has claimed. */
import { now } from '../shared/clock.js';
import { Fifo } from '../shared/fifo.js';
import { Counter, Field, HOST, Thread, threadOf } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Flag, KIND_MASK, Kind, Queue } from '../shared/records.js';
import { Span, type TraceRing } from '../shared/trace-ring.js';
import { knownConstant, readConstant } from './constants.js';
import { counters, courier, payloads, records, send, sleep, trace } from './context.js';
import { startGenerator } from './generators.js';
import { runBody } from './invoke.js';
import { startMapPiece } from './map-pieces.js';
import { onTaskStart } from './publish.js';
import { tasks } from './registry.js';
import { cancellationOf, type LocalReceiver, Task } from './task.js';
import { requestTurn } from './turns.js';

/** Tasks whose attachments have arrived since they were claimed. */
export const supplied = new Fifo<Task>();

const dropped = { error: undefined as Error | undefined };

export function start(record: number, local?: LocalReceiver): void {
  const task = new Task(record, local);
  const isCall = (task.kind & KIND_MASK) === Kind.CALL;
  if (isCall || (task.kind & Flag.MAP) !== 0) task.countIn(Thread.RUNNING);
  // The host withdraws a queued call that is cancelled, so one that could be claimed was not.
  if (isCall) run(task);
  else begin(task);
}

export function begin(task: Task): void {
  // One error serves for all: a cancellation can drop a million spawns.
  if (task.cancelled) task.finishWith((dropped.error ??= cancellationOf('a queued task')));
  else run(task);
}

function run(task: Task): void {
  const { record, kind } = task;
  const constant = records.get(record, Field.CONSTANT);
  if (lacks(task, record) || (constant !== NONE && !knownConstant(constant) && lacks(task, constant))) return;
  if ((kind & Flag.TIMED) !== 0) announceStart(record);
  onTaskStart();
  counters[Counter.TASKS]!++;
  if (trace === undefined) invoke(task, constant);
  else invokeTraced(task, constant, trace);
}

function invoke(task: Task, constant: number): void {
  const { record, kind } = task;
  try {
    const args = payloads.take(record) as unknown[];
    task.borrowed = payloads.borrowed;
    payloads.borrowed = undefined;
    if ((kind & Flag.MAP) !== 0) startMapPiece(task, args, readConstant(constant));
    else if ((kind & Flag.ITERATE) !== 0) startGenerator(task, args);
    else runBody(task, tasks[task.id]!.fn, constant === NONE ? args : [readConstant(constant), ...args]);
  } catch (error) {
    task.finishWith(error);
  }
}

/** The hold keeps the outcome back, so that a caller who has it finds the span too. */
function invokeTraced(task: Task, constant: number, ring: TraceRing): void {
  const started = now();
  task.hold();
  invoke(task, constant);
  ring.add(spanOf(task.kind), task.id, started, now());
  task.release();
}

function spanOf(kind: number): number {
  if ((kind & KIND_MASK) === Kind.FORK) return Span.FORK;
  return (kind & KIND_MASK) === Kind.SPAWN ? Span.SPAWN : Span.CALL;
}

/** Whether the task must wait for an attachment of `record`. A fork cannot wait, so its owner runs it instead. */
function lacks(task: Task, record: number): boolean {
  const ticket = payloads.missing(record);
  if (ticket === 0) return false;
  if ((task.kind & KIND_MASK) === Kind.FORK) giveBack(task.record);
  else awaitAttachment(task, records.get(record, Field.OWNER), ticket);
  return true;
}

function awaitAttachment(task: Task, owner: number, ticket: number): void {
  let waiting = true;
  task.suspend();
  task.onCancel(() => {
    if (waiting) task.finishWith(task.cancellation);
    // What has arrived for a task that now never starts would be kept for good.
    else courier.redeem(ticket);
  });
  if (task.returned) return;
  courier.request(owner, ticket, () => {
    waiting = false;
    if (task.returned) courier.redeem(ticket);
    else supplied.push(task);
    requestTurn();
  });
}

/** Undoes the claim on a fork. */
export function giveBack(fork: number): void {
  const worker = threadOf(records.get(fork, Field.OWNER));
  records.enqueue(fork, Queue.FORKS);
  sleep.wakeJoiner(worker);
}

function announceStart(call: number): void {
  const note = records.create(Kind.STARTED, 0, call, 0);
  if (note === NONE) return;
  payloads.writeResult(note, now(), HOST);
  send(HOST, note);
}

export function noteSteal(victim: number): void {
  counters[Counter.STEALS]!++;
  if (trace === undefined) return;
  const time = now();
  trace.add(Span.STEAL, victim, time, time);
}
