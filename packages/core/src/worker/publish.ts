/**
 * Decides which forks other workers can see.
 *
 * Publishing a fork costs about ten times a private one, and is wasted if its owner takes it back. So every
 * fork is published while the worker has credit, taking one back spends credit, and time restores it. Only
 * a storm of tiny forks runs out. The worker then stays on the fast path until its next beat, or until an idle
 * worker pokes it, and at either it publishes only its oldest forks: they are the largest, and the least likely
 * to be taken back.
 */

import { now } from '../shared/clock.js';
import { Field } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { Cancel, Kind, Queue, Status, statusOf } from '../shared/records.js';
import { Constant } from '../task/constant.js';
import {
  boundaryOf,
  type Frame,
  hold,
  isBoundary,
  isInsideFork,
  Key,
  nextHeld,
  State,
  stack,
} from '../task/frames.js';
import { FORKS_PER_BEAT, setNextBeat } from '../task/handles.js';
import type { Scope } from '../task/scheduler.js';
import { beat } from '../task/setup.js';
import { shareConstant } from './constants.js';
import { gate, owner, payloads, records, setup, sleep, threads } from './context.js';
import { emptyHand, inHand } from './in-hand.js';
import { idOf } from './registry.js';
import { Task } from './task.js';

/** One wasted publication per 40 µs costs about 1% of the worker's time. */
const CREDIT_PER_MS = 25;
const MAX_CREDIT = 64;
const CREDIT_AT_START = 4;
/** The share of its private forks that a worker in a storm publishes when it is poked, and at a beat. */
const POKED_SHARE = 1 / 4;
const BEAT_SHARE = 1 / 32;

const publishes = threads > 1 || setup.eager;

class Credit {
  balance = MAX_CREDIT;
  #restoredAt = now();

  /** Time restores nothing if `forks` came in it faster than credit does, since the storm is then still on. */
  isLeft(forks = 0): boolean {
    if (this.balance >= 1) return true;
    const time = now();
    const earned = (time - this.#restoredAt) * CREDIT_PER_MS;
    this.balance = Math.min(MAX_CREDIT, Math.max(this.balance, -MAX_CREDIT) + (earned < forks ? 0 : earned));
    this.#restoredAt = time;
    return this.balance >= 1;
  }
}

// A task's own forks have separate credit, so that a storm beneath them does not hide the next one.
const outerCredit = new Credit();
const nestedCredit = new Credit();
const credit = () => (isInsideFork() ? nestedCredit : outerCredit);

export function onTaskStart(): void {
  if (outerCredit.balance < CREDIT_AT_START) outerCredit.balance = CREDIT_AT_START;
}

export function onBeat(scope: Scope): void {
  if (!publishes || !(scope instanceof Task)) {
    setNextBeat();
    checkCancelled(scope);
    return;
  }
  const poked = beat[0] === 0;
  const inStorm = !setup.eager && !credit().isLeft(poked ? 0 : FORKS_PER_BEAT);
  const share = !inStorm ? 1 : poked ? POKED_SHARE : BEAT_SHARE;
  // The beat is set before publishing, so a poke that it overwrites is answered by this publication.
  if (inStorm) setNextBeat();
  checkCancelled(scope);
  if (!publish(scope, share) && !setup.eager) setNextBeat();
}

export function beforeRunning(): void {
  if (publishes && beat[0] === 0 && stack.scope instanceof Task) onBeat(stack.scope);
}

export function afterJoin(): void {
  if (publishes && beat[0] !== 0 && !isInsideFork() && outerCredit.isLeft()) beat[0] = 0;
}

/** After the beat has been set, since that may have overwritten the poke that came with a cancellation. */
function checkCancelled(scope: Scope): void {
  if (!(scope instanceof Task) || !scope.cancelled) return;
  beat[0] = 0;
  throw scope.cancellation;
}

/** Publishes a share of the scope's private forks, oldest first. False if there was no room for them all. */
export function publish(task: Task, share: number): boolean {
  holdUnseen(share);
  let pushed = false;
  for (let frame = stack.unpublished; frame !== undefined; frame = stack.unpublished) {
    if (frame.state <= State.PUBLISHED && !frame.pushed) {
      if (!(frame.state === State.PUBLISHED || makeRecord(frame, task)) || !push(frame)) break;
      pushed = true;
    }
    stack.unpublished = nextHeld(frame);
  }
  if (pushed) {
    sleep.wakeAny(false);
    sleep.wakeJoiners(records.get(task.record, Field.ROOT));
  }
  return stack.unpublished === undefined;
}

/** Takes charge of the oldest of the forks that no publication has looked at: at least one for each worker. */
function holdUnseen(share: number): void {
  const { top } = stack;
  let frame = top;
  let unseen = 0;
  for (; frame.key !== Key.SEEN_BOUNDARY && !(frame.key === Key.HELD && frame.seen); unseen++)
    frame = frame.previous;
  if (frame === top) return;
  let boundary = boundaryOf(frame);
  for (let left = Math.max(threads, Math.ceil(unseen * share)); frame !== top && left > 0; ) {
    frame = frame.next;
    if (isBoundary(frame)) {
      frame.key = Key.SEEN_BOUNDARY;
      boundary = frame;
    } else if (frame.key !== Key.FREE) {
      hold(frame, boundary).seen = true;
      stack.unpublished ??= frame;
      left--;
    }
  }
}

function push(frame: Frame): boolean {
  gate.enter();
  try {
    frame.pushed = owner.pushFork(frame.record);
    return frame.pushed;
  } finally {
    gate.leave();
  }
}

function makeRecord(frame: Frame, task: Task): boolean {
  const args = frame.args as unknown[];
  emptyHand();
  const record = (inHand.record = records.create(Kind.FORK, idOf.get(frame.fn)!, task.record, 0));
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
    emptyHand();
    return false;
  }
  records.enqueue(record, Queue.FORKS);
  inHand.record = NONE;
  frame.record = record;
  frame.state = State.PUBLISHED;
  return true;
}

export function reclaim(frame: Frame): boolean {
  const { record } = frame;
  emptyHand();
  if (!records.claim(record, Queue.FORKS)) return false;
  inHand.record = record;
  frame.state = State.PRIVATE;
  frame.record = NONE;
  emptyHand();
  credit().balance--;
  return true;
}

export function interrupt(frame: Frame): void {
  records.cancel(frame.record, Cancel.REQUESTED);
  sleep.pokeAll();
}

/** Forks that were joined out of order have left entries in the deque. */
const deque = { hasStale: false };

/** If the top fork's entry was stolen, so were all older ones, and the pop finds the deque empty. */
export function forgetEntry(wasTop: boolean): void {
  if (!wasTop) {
    deque.hasStale = true;
    return;
  }
  gate.enter();
  try {
    let id = owner.popFork();
    if (!deque.hasStale) return;
    while (id !== NONE && statusOf(records.state(id)) !== Status.QUEUED) id = owner.popFork();
    deque.hasStale = false;
    if (id === NONE) return;
    owner.pushFork(id);
    // A worker that looked in between has parked.
    sleep.wakeAny(false);
  } finally {
    gate.leave();
  }
}
