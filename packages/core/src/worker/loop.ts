/** The worker loop: read mail, find a task, run it, and give Node its turns. */
import { setImmediate } from 'node:timers';
import { now } from '../shared/clock.js';
import { Fifo } from '../shared/fifo.js';
import { NONE } from '../shared/queues.js';
import { endResumedSection } from '../task/sections.js';
import { gate } from './context.js';
import { resumable } from './generators.js';
import { endIdle, idle, unpark, waitForWork } from './idle.js';
import { hasMail, mayHaveMail, readMail } from './mail.js';
import { findWork, lookAroundNext } from './search.js';
import { hasUnstarted, pending, spawnOf, unstartedCount } from './spawns.js';
import { begin, start, supplied } from './start.js';
import { hasFreeSlot } from './task.js';
import { continueAfterEvents, continueAfterMicrotasks, requestTurn, runAfterEvents, turns } from './turns.js';

/** How many of its own spawns a worker runs in a row before their parents may resume. */
const SPAWN_BATCH = 32;
/** How many other tasks a `yieldNow` waits for at most, beyond the worker's own spawns. */
const YIELD_PATIENCE = 61;

/** Reading the clock costs a fifth of a tiny task. In a run of such tasks, one reading serves this many more. */
const CLOCK_REUSES = 3;
const QUICK_MS = 0.004;
const QUICK_RUN = 8;

const clock = { time: now(), reuses: 0, quickRun: 0 };
const state = { stopped: false, ticks: 0, resumesNext: false };
const yielders = new Fifo<{ due: number; callback: () => void }>();

export function startLoop(): void {
  turns.loop = turn;
  runAfterEvents();
}

export function stopLoop(): void {
  state.stopped = true;
  turns.active = true;
}

export function afterOthers(callback: () => void): void {
  yielders.push({ due: state.ticks + unstartedCount() + YIELD_PATIENCE, callback });
  requestTurn();
}

function turn(): void {
  if (state.stopped) return;
  unpark();
  endResumedSection();
  clock.reuses = 0;
  for (let batch = 0; ; batch++) {
    if (idle.since === 0 ? mayHaveMail() : hasMail()) readMail();
    const time = --clock.reuses < 0 || idle.since !== 0 ? readClock() : clock.time;
    if (time > turns.yieldAt) {
      lookAroundNext();
      leave(time, continueAfterEvents);
      return;
    }
    if (turns.microtasks && (batch >= SPAWN_BATCH || turns.mayHaveThrown || !hasUnstarted())) {
      leave(time, continueAfterMicrotasks);
      return;
    }
    const ran = runNext(time);
    if (yielders.size > 0 && releaseYielders(!ran)) {
      leave(time, continueAfterEvents);
      return;
    }
    if (!ran && !turns.microtasks && !waitForWork(readClock())) return;
  }
}

function readClock(): number {
  const time = now();
  clock.quickRun =
    time - clock.time < QUICK_MS && idle.since === 0 ? Math.min(clock.quickRun + 1, QUICK_RUN) : 0;
  clock.reuses = clock.quickRun < QUICK_RUN ? 0 : CLOCK_REUSES;
  return (clock.time = time);
}

/** Whatever runs next may take long, so the worker can no longer be counted on. */
function leave(time: number, resume: () => void): void {
  if (idle.since !== 0) becomeBusy(time);
  resume();
}

function becomeBusy(time: number): void {
  gate.enter();
  endIdle(time);
  gate.leave();
}

function runNext(time: number): boolean {
  state.ticks++;
  // Started calls and new work take turns.
  state.resumesNext = !state.resumesNext;
  if (state.resumesNext && resumeCall(time)) return true;
  gate.enter();
  const record = findWork();
  if (record !== NONE && idle.since !== 0) endIdle(time);
  gate.leave();
  if (record === NONE) return resumeCall(time);
  start(record, pending.size === 0 ? undefined : spawnOf(record));
  return true;
}

function resumeCall(time: number): boolean {
  if (supplied.size === 0 && (resumable.size === 0 || !hasFreeSlot())) return false;
  if (idle.since !== 0) becomeBusy(time);
  const task = supplied.shift();
  if (task === undefined) resumable.shift()?.resume();
  else if (!task.returned) begin(task);
  return true;
}

function releaseYielders(all: boolean): boolean {
  let released = false;
  for (let next = yielders.shift(); next !== undefined; next = yielders.shift()) {
    if (!all && next.due > state.ticks) {
      yielders.unshift(next);
      break;
    }
    setImmediate(next.callback);
    released = true;
  }
  return released;
}
