import { setTimeout } from 'node:timers/promises';
import { resourceLimits, workerData } from 'node:worker_threads';
import { onShutdown } from '@skua/core';
import { block, raise } from '../../support/latch.mjs';

export * from './batches.mjs';
export { hang, spin } from './cancellation.mjs';
export { overlap } from './scheduling.mjs';

const preloaded = [...(globalThis.preloaded ?? [])];
if (workerData?.closed) onShutdown(() => raise(workerData.closed));

export const surroundings = () => ({
  workerData,
  preloaded,
  env: { ...process.env },
  execArgv: process.execArgv,
  heap: resourceLimits.maxOldGenerationSizeMb,
});

export const setVariable = (name, value) => void (process.env[name] = value);

/** Each hook writes its number in the next place of `order`. */
export function addHooks(order) {
  const note = (hook) => (order[order.indexOf(0)] = hook);
  onShutdown(() => note(1));
  onShutdown(() => setTimeout(2).then(() => note(2)));
  onShutdown(() => {
    note(3);
    throw new Error('a hook failed');
  });
}

export const addStuckHook = (release) => onShutdown(() => block(release));
export const addBadHook = () => onShutdown('not a function');

export function failOutsideAnyCall(go) {
  setInterval(() => go[0] > 0 && JSON.parse('{'), 1);
}
