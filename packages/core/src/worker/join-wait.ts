/** What a worker does while the fork that it is joining runs elsewhere. */

import { now } from '../shared/clock.js';
import { Counter, Field, Lane, Thread, threadBlock, threadOf } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { holderOf, Queue, Status, statusOf } from '../shared/records.js';
import { checkStackRoom } from '../task/copies.js';
import { type Frame, State, stack } from '../task/frames.js';
import {
  block,
  counters,
  gate,
  injector,
  me,
  payloads,
  records,
  SPIN_TIME,
  sleep,
  thief,
  threads,
  words,
} from './context.js';
import { emptyHand, inHand } from './in-hand.js';
import { publish } from './publish.js';
import { giveBack, noteSteal, start } from './start.js';
import { Task } from './task.js';

/** The thief of the awaited fork, that thief's thief, and so on. Their forks descend from the awaited one. */
const chain: number[] = [];

export function waitFor(frame: Frame, work: () => boolean): void {
  const target = frame.record;
  let idleSince = 0;
  /** Undefined until it matters, since finding out takes microseconds. */
  let hasRoom: boolean | undefined;
  try {
    for (;;) {
      const state = records.state(target);
      if (statusOf(state) === Status.DONE) collect(frame);
      if (statusOf(state) !== Status.RUNNING) return;
      const runner = threadOf(holderOf(state));
      const canHelp = () => hasRoom !== false && chainHasWork(runner);
      if (canHelp()) {
        hasRoom ??= hasStackRoom();
        const stolen = hasRoom ? stealDescendant(target) : NONE;
        if (stolen !== NONE) {
          idleSince = endIdle(idleSince);
          help(stolen);
          continue;
        }
      }
      if (idleSince === 0) {
        if (work()) return;
        idleSince = now();
        Atomics.store(words, block + Thread.WAITING_ON, runner + 1);
      }
      for (const victim of chain) sleep.poke(victim);
      if (now() - idleSince < SPIN_TIME) continue;
      counters[Counter.PARKS]!++;
      sleep.parkJoiner(
        me,
        records.get(target, Field.ROOT),
        () => records.state(target) !== state || canHelp(),
      );
    }
  } finally {
    endIdle(idleSince);
  }
}

function endIdle(since: number): 0 {
  if (since === 0) return 0;
  Atomics.store(words, block + Thread.WAITING_ON, 0);
  counters[Counter.WAITED]! += now() - since;
  return 0;
}

function collect(frame: Frame): void {
  const { record } = frame;
  emptyHand();
  const { failed, value } = payloads.takeOutcome(record);
  inHand.record = record;
  frame.state = failed ? State.THREW : State.RETURNED;
  frame.value = value;
  frame.record = NONE;
  // The thief has counted it.
  counters[Counter.TASKS]!--;
  emptyHand();
}

function chainHasWork(runner: number): boolean {
  chain.length = 0;
  for (let next = runner; next >= 0 && next !== me && chain.length < threads; ) {
    chain.push(next);
    next = Atomics.load(words, threadBlock(next) + Thread.WAITING_ON) - 1;
  }
  gate.enter();
  try {
    return chain.some((victim) => thief.hasForks(victim));
  } finally {
    gate.leave();
  }
}

/** A stack overflow between claiming a record and finishing it would strand its owner. */
function hasStackRoom(): boolean {
  try {
    checkStackRoom();
    return true;
  } catch {
    return false;
  }
}

/** Queues have no conditional steal, so an unrelated fork is taken first and then passed on to free workers. */
function stealDescendant(target: number): number {
  gate.enter();
  try {
    for (const victim of chain) {
      for (let id = thief.stealFork(victim); id !== NONE; id = thief.stealFork(victim)) {
        if (!records.claim(id, Queue.FORKS)) continue;
        if (descendsFrom(id, target)) {
          noteSteal(victim);
          return id;
        }
        giveBack(id);
        injector.push(Lane.OVERFLOW, id);
        sleep.wakeAny(false);
        break;
      }
    }
    return NONE;
  } finally {
    gate.leave();
  }
}

function descendsFrom(id: number, ancestor: number): boolean {
  let next = id;
  while (next !== NONE && next !== ancestor) next = records.get(next, Field.PARENT);
  return next === ancestor;
}

function help(stolen: number): void {
  // While the stolen fork runs, only its own forks can be published.
  if (stack.scope instanceof Task) publish(stack.scope, 1);
  start(stolen);
}
