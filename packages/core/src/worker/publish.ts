/**
 * Decides which forks other workers can see.
 *
 * Publishing a fork costs about ten times a private one, and is wasted if its owner takes it back. So every
 * fork is published while the worker has credit, taking one back spends credit, and time restores it. Only
 * a storm of tiny forks runs out. The worker then stays on the fast path until its next beat, or until an idle
 * worker pokes it, and at either it publishes everything that it has.
 */
import { now } from '../shared/clock.js';
import { Field } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Cancel, Kind, Queue } from '../shared/records.js';
import { Constant } from '../task/constant.js';
import { currentLap, type Frame, FrameState, firstFrom, frames, stack } from '../task/frames.js';
import type { Scope } from '../task/scheduler.js';
import { stayPrivate } from '../task/sequential.js';
import { beat } from '../task/setup.js';
import { shareConstant } from './constants.js';
import { gate, owner, payloads, records, setup, sleep, threads } from './context.js';
import { idOf } from './registry.js';
import { Task } from './task.js';

const FORKS_PER_BEAT = 16_384;
/** One wasted publication per 10 µs costs about 1% of the worker's time. */
const CREDIT_PER_MS = 100;
const MAX_CREDIT = 64;
const CREDIT_AT_START = 4;

const publishes = threads > 1 || setup.eager;

class Credit {
  balance = MAX_CREDIT;
  #restoredAt = now();

  isLeft(): boolean {
    if (this.balance >= 1) return true;
    const time = now();
    const earned = (time - this.#restoredAt) * CREDIT_PER_MS;
    this.balance = Math.min(MAX_CREDIT, Math.max(this.balance, -MAX_CREDIT) + earned);
    this.#restoredAt = time;
    return this.balance >= 1;
  }
}

// A task's own forks have separate credit, so that a storm beneath them does not hide the next one.
const outerCredit = new Credit();
const nestedCredit = new Credit();
const credit = () => (stack.base === stack.floor ? outerCredit : nestedCredit);

/** No frame with a lower serial is waiting to be published. */
export const frontier = { serial: 0, lap: 0 };

export function onTaskStart(): void {
  if (outerCredit.balance < CREDIT_AT_START) outerCredit.balance = CREDIT_AT_START;
}

export function onBeat(scope: Scope): void {
  if (!publishes || !(scope instanceof Task)) {
    stayPrivate();
    checkCancelled(scope);
    return;
  }
  // The beat is set before publishing, so a poke that it overwrites is answered by this publication.
  if (!setup.eager && !credit().isLeft()) setNextBeat();
  checkCancelled(scope);
  if (!publishAll(scope) && !setup.eager) setNextBeat();
}

export function beforeJoin(scope: Scope, frame: Frame): void {
  scope.throwIfCancelled();
  if (publishes && stack.serial > beat[0]! && scope instanceof Task) publishAll(scope, frame);
}

export function afterJoin(): void {
  if (publishes && stack.base === stack.floor && beat[0] !== 0 && outerCredit.isLeft()) beat[0] = 0;
}

function setNextBeat(): void {
  Atomics.store(beat, 0, Math.min(stack.serial + FORKS_PER_BEAT, stack.lapEnd));
}

/** After the beat has been set, since that may have overwritten the poke that came with a cancellation. */
function checkCancelled(scope: Scope): void {
  if (!(scope instanceof Task) || !scope.cancelled) return;
  beat[0] = 0;
  throw scope.cancellation;
}

/** Publishes the scope's private forks, oldest first. False if there was no room for all of them. */
export function publishAll(task: Task, except?: Frame): boolean {
  if (frontier.lap !== currentLap()) Object.assign(frontier, { serial: -(2 ** 30), lap: currentLap() });
  const { top } = stack;
  if (frames[top - 1]!.serial < frontier.serial) return true;
  let index = firstFrom(frontier.serial, stack.floor);
  let pushed = false;
  for (; index < top; index++) {
    const frame = frames[index]!;
    if (frame === except || frame.state < FrameState.PUBLISHED || frame.pushed) continue;
    if (frame.state !== FrameState.PUBLISHED && !makeRecord(frame, task)) break;
    gate.enter();
    try {
      frame.pushed = owner.pushFork(frame.record);
    } finally {
      gate.leave();
    }
    if (!frame.pushed) break;
    pushed = true;
  }
  frontier.serial = index < top ? frames[index]!.serial : stack.serial;
  if (pushed) {
    sleep.wakeAny(false);
    sleep.wakeJoiners(records.get(task.record, Field.ROOT));
  }
  return index === top;
}

function makeRecord(frame: Frame, task: Task): boolean {
  const args = frame.arguments();
  const record = records.create(Kind.FORK, idOf.get(frame.fn)!, task.record, 0);
  if (record === NONE) return false;
  try {
    if (args[0] instanceof Constant) {
      const constant = shareConstant(args[0], task.record);
      if (constant === NONE) throw new RangeError('No record is left for the arguments.');
      records.set(record, Field.CONSTANT, constant);
      payloads.writeArguments(record, args.slice(1));
    } else {
      payloads.writeArguments(record, args);
    }
  } catch {
    // The arguments are a copy already, so only room can be lacking. The fork will run here instead.
    payloads.dispose(record);
    return false;
  }
  records.enqueue(record, Queue.FORKS);
  frame.args = args;
  frame.record = record;
  frame.state = FrameState.PUBLISHED;
  return true;
}

export function reclaim(frame: Frame): boolean {
  const { record } = frame;
  if (!records.claim(record, Queue.FORKS)) return false;
  frame.state = FrameState.PRIVATE;
  frame.record = NONE;
  payloads.dispose(record);
  credit().balance--;
  return true;
}

export function interrupt(frame: Frame): void {
  records.cancel(frame.record, Cancel.REQUESTED);
  sleep.pokeAll();
}

export function popFork(): void {
  gate.enter();
  try {
    owner.popFork();
  } finally {
    gate.leave();
  }
}
