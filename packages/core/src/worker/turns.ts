/** When the worker loop runs. It returns to Node whenever microtasks or the event loop need a turn. */
import { AsyncResource } from 'node:async_hooks';
import { setImmediate } from 'node:timers';
import { now, TIME_SLICE } from '../shared/clock.js';

export const turns = {
  loop: () => {},
  /** The loop is running or scheduled. It stays set until the pool says start, and once it says stop. */
  active: true,
  /** A task's promise callbacks may be waiting. They should not wait behind unrelated work. */
  microtasks: false,
  /** A task that has just spawned may have thrown too, which only a microtask will show. Its spawns wait. */
  mayHaveThrown: false,
  /** The host had not collected earlier results when the last one was sent, so it is busy, likely with a burst. */
  hostIsBehind: false,
  /** When the event loop is next due a turn. */
  yieldAt: 0,
};

// Whoever asks for a turn, tasks must not inherit that code's asynchronous context.
const neutral = new AsyncResource('skua');
const settled = Promise.resolve();
const { nextTick } = process;

function runLoop(): void {
  turns.microtasks = turns.mayHaveThrown = false;
  neutral.runInAsyncScope(turns.loop);
}

export function runAfterEvents(): void {
  turns.yieldAt = now() + TIME_SLICE;
  runLoop();
}

const tick = () => nextTick(runLoop);

/** A tick that is queued from a microtask runs once there are no microtasks left. */
export function continueAfterMicrotasks(): void {
  settled.then(tick);
}

export function continueAfterEvents(): void {
  setImmediate(runAfterEvents);
}

/** For code outside the loop that has given it something to do. */
export function requestTurn(): void {
  if (turns.active) return;
  turns.active = true;
  continueAfterMicrotasks();
}
