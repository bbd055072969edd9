/** What a worker does when it finds no work: spin briefly, if that has been paying off, and then park. */

import { now } from '../shared/clock.js';
import { Counter } from '../shared/layout.js';
import { Rest } from '../shared/sleep/sleep.js';
import { SpinPolicy } from '../shared/spin-policy.js';
import { Span } from '../shared/trace-ring.js';
import { forgetOldConstants } from './constants.js';
import { counters, gate, me, SPIN_TIME, setup, sleep, threads, trace } from './context.js';
import { protectLogs } from './logs.js';
import { hasMail } from './mail.js';
import { clearStaleForks, passOnWake, seesWork } from './search.js';
import { pending } from './spawns.js';
import { hasFreeSlot, suspended } from './task.js';
import { runAfterEvents, turns } from './turns.js';

const policy = new SpinPolicy(4 * SPIN_TIME);
const POKE_INTERVAL = 0.002;
/** A worker that polls right behind a busy host takes each cache line away just as the host needs it again. */
const SLIP_TIME = 0.008;

/** With a core to spare for the host, any worker may spin. Otherwise only the searcher does. */
const hasSpareCore = threads < setup.cores;

export const idle = {
  /** When the worker ran out of work, or 0 while it has some. */
  since: 0,
  /** Whether it is still spinning in this wait. */
  spins: false,
  parkedAt: 0,
  /** A `waitAsync` is pending. It cannot be withdrawn, so the next park uses it again. */
  waiting: false,
};

function hasWork(): boolean {
  if (hasMail()) return true;
  gate.enter();
  const sees = seesWork();
  gate.leave();
  return sees;
}

/** True if there may be work. Otherwise the worker has parked, and a new turn starts when it is woken. */
export function waitForWork(time: number): boolean {
  if (idle.since === 0) {
    idle.since = time;
    idle.spins = policy.shouldSpin();
  }
  idle.spins &&= spin(time);
  return idle.spins || !park();
}

function spin(started: number): boolean {
  const hasSlot = hasFreeSlot();
  if (!hasSlot && pending.size === 0) return false;
  const searches = hasSlot && sleep.startSearching(me);
  if (hasSlot && !searches && !hasSpareCore) return false;
  const deadline = idle.since + SPIN_TIME;
  let time = started;
  let found = false;
  while (turns.hostIsBehind && time < started + SLIP_TIME) time = now();
  turns.hostIsBehind = false;
  for (let pokeAt = 0; !found && time < deadline; time = now()) {
    if (time >= pokeAt) {
      sleep.pokeAll();
      pokeAt = time + POKE_INTERVAL;
    }
    found = hasWork();
  }
  if (searches) sleep.stopSearching(me);
  policy.spun(found);
  counters[Counter.WAITED]! += time - started;
  return found;
}

function park(): boolean {
  protectLogs();
  forgetOldConstants();
  gate.enter();
  clearStaleForks();
  // As the searcher, it may have been relied on for a call that it no longer has a slot for.
  if (!hasFreeSlot()) passOnWake();
  gate.leave();
  sleep.pokeAll();
  const rest = suspended.size === 0 ? Rest.IDLE : hasFreeSlot() ? Rest.AWAITING : Rest.FULL;
  if (!sleep.park(me, rest, hasWork) || !(idle.waiting || startWaiting(rest))) {
    sleep.unpark(me);
    return false;
  }
  counters[Counter.PARKS]!++;
  idle.parkedAt = trace === undefined ? 1 : now();
  turns.active = false;
  return true;
}

function startWaiting(rest: number): boolean {
  idle.waiting = sleep.wait(me, rest)?.then(onWoken) !== undefined;
  return idle.waiting;
}

function onWoken(): void {
  idle.waiting = false;
  if (turns.active) return;
  turns.active = true;
  runAfterEvents();
}

export function unpark(): void {
  if (idle.parkedAt === 0) return;
  sleep.unpark(me);
  trace?.add(Span.PARK, 0, idle.parkedAt, now());
  idle.parkedAt = 0;
}

/** Inside the gate, once the worker has something to do again. */
export function endIdle(time: number): void {
  policy.waited(time - idle.since);
  idle.since = 0;
  passOnWake();
}
