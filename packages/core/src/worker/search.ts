/** Where a worker looks for its next task, and in what order. Everything here runs inside the gate. */
import { Fifo } from '../shared/fifo.js';
import { CALL_LANES, Lane, OVERFLOW_LANE } from '../shared/layout.js';
import { NONE } from '../shared/queues.js';
import { laneOf, Queue } from '../shared/records.js';
import { injector, me, owner, records, sleep, thief, threads } from './context.js';
import { claimOwnSpawn, hasUnstarted, type Spawn } from './spawns.js';
import { noteSteal } from './start.js';
import { hasFreeSlot } from './task.js';

/** One in this many picks goes against the usual order, so that nothing starves. Prime, as in Go. */
const FAIRNESS_PERIOD = 61;

/** Calls that only this worker may run, by lane. */
const pinned = [new Fifo<number>(), new Fifo<number>(), new Fifo<number>()];
const state = { pinned: 0, pinnedFirst: false, picks: 0, calls: 0, looksAround: 0 };

/** The pieces of maps that this worker has split off, with the next one last. */
const ownPieces: Spawn[] = [];

export function addOwnPieces(pieces: readonly Spawn[]): void {
  ownPieces.push(...pieces.toReversed());
}

export function addPinned(lane: number, id: number): void {
  pinned[lane]!.push(id);
  state.pinned++;
}

/** After the event loop's turn, the next picks go to the injector and then to this worker's oldest spawn. */
export function lookAroundNext(): void {
  state.looksAround = 2;
}

/** Claims a task, or returns `NONE`. */
export function findWork(): number {
  const piece = ownPieces.length === 0 || hasUnstarted() ? NONE : claimOwnPiece();
  if (piece !== NONE) return piece;
  if (hasUnstarted()) {
    const id = fairPick() || claimOwnSpawn();
    if (id !== NONE) return id;
  }
  const id = fairPick() || claimFromFifo() || claimCall() || claimOverflow() || steal();
  if (id === NONE) state.calls = 0;
  return id;
}

/**
 * A map's pieces are queued behind every other call, where a slow item would finish last. So the worker that
 * split them takes them back, in order, unless a more urgent call is waiting.
 */
function claimOwnPiece(): number {
  if (!hasFreeSlot() || state.pinned > 0) return NONE;
  for (let piece = ownPieces.at(-1); piece !== undefined; piece = ownPieces.at(-1)) {
    const { record, parent } = piece;
    if (record !== NONE && !injector.isEmpty((1 << laneOf(parent.kind)) - 1)) return NONE;
    ownPieces.pop();
    if (record !== NONE && records.claim(record, Queue.CALLS)) return record;
  }
  return NONE;
}

function fairPick(): number {
  if (state.looksAround > 0)
    return --state.looksAround === 1 ? claimCall() || claimOverflow() : claimFromFifo();
  if (++state.picks < FAIRNESS_PERIOD) return NONE;
  state.picks = 0;
  return claimCall();
}

function claimFromFifo(): number {
  for (let id = owner.takeSpawn(); id !== NONE; id = owner.takeSpawn()) {
    if (records.claim(id, Queue.SPAWNS)) return id;
  }
  return NONE;
}

function claimOverflow(): number {
  for (let id = injector.take(OVERFLOW_LANE); id !== NONE; id = injector.take(OVERFLOW_LANE)) {
    if (records.claim(id, Queue.SPAWNS) || records.claim(id, Queue.FORKS)) return id;
  }
  return NONE;
}

function claimCall(): number {
  if (!hasFreeSlot()) return NONE;
  state.calls = (state.calls + 1) % (2 * FAIRNESS_PERIOD);
  if (state.calls % FAIRNESS_PERIOD === 0) {
    const first = state.calls === 0 ? Lane.NORMAL : Lane.LOW;
    const id = claimInLane(first) || claimInLane(Lane.NORMAL + Lane.LOW - first);
    if (id !== NONE) return id;
  }
  if (state.pinned === 0) return claimFromInjector(CALL_LANES);
  return claimInLane(Lane.HIGH) || claimInLane(Lane.NORMAL) || claimInLane(Lane.LOW);
}

/** Pinned calls and the others take turns. */
function claimInLane(lane: number): number {
  state.pinnedFirst = !state.pinnedFirst;
  return (state.pinnedFirst ? claimPinned(lane) : NONE) || claimFromInjector(1 << lane) || claimPinned(lane);
}

function claimPinned(lane: number): number {
  for (let id = pinned[lane]!.shift(); id !== undefined; id = pinned[lane]!.shift()) {
    state.pinned--;
    if (records.claim(id, Queue.PINNED + me)) return id;
  }
  return NONE;
}

function claimFromInjector(lanes: number): number {
  for (let id = injector.take(lanes); id !== NONE; id = injector.take(lanes)) {
    if (records.claim(id, Queue.CALLS)) return id;
  }
  return NONE;
}

/** Tries every other worker once, from a random one on. */
function steal(): number {
  const first = Math.floor(Math.random() * threads);
  for (let step = 0; step < threads; step++) {
    const victim = (first + step) % threads;
    const id = victim === me || thief.isEmpty(victim) ? NONE : stealFrom(victim);
    if (id === NONE) continue;
    noteSteal(victim);
    return id;
  }
  return NONE;
}

function stealFrom(victim: number): number {
  for (let id = thief.stealFork(victim); id !== NONE; id = thief.stealFork(victim)) {
    if (records.claim(id, Queue.FORKS)) return id;
  }
  for (let id = thief.stealSpawns(victim); id !== NONE; id = thief.stealSpawns(victim)) {
    const claimed = records.claim(id, Queue.SPAWNS) ? id : claimFromFifo();
    if (claimed === NONE) continue;
    // A worker that looked while the batch was in neither queue has parked.
    sleep.wakeAny(false);
    return claimed;
  }
  return NONE;
}

function hasForksOrSpawns(): boolean {
  for (let victim = 0; victim < threads; victim++) {
    if (victim !== me && !thief.isEmpty(victim)) return true;
  }
  return false;
}

/** Whether `findWork` may succeed now, after it has failed. */
export function seesWork(): boolean {
  return !injector.isEmpty(hasFreeSlot() ? CALL_LANES | OVERFLOW_LANE : OVERFLOW_LANE) || hasForksOrSpawns();
}

/** For a worker that stops being idle. Wakers may have relied on it for more than it is going to take. */
export function passOnWake(): void {
  if (!sleep.anyParked()) return;
  if (!injector.isEmpty(CALL_LANES)) sleep.wakeAny(true);
  if (!injector.isEmpty(OVERFLOW_LANE) || hasForksOrSpawns()) sleep.wakeAny(false);
}

/** Empties the deque of a worker that has no forks outstanding. */
export function clearStaleForks(): void {
  while (owner.popFork() !== NONE);
}
