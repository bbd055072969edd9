import { setTimeout } from 'node:timers/promises';
import { fork, join, onShutdown, spawn } from '@skua/core';
import { block, latch, raise } from '../../support/latch.mjs';

export { count, countLater } from './batches.mjs';
export * from './common.mjs';

export const sleep = (milliseconds) => setTimeout(milliseconds, 'slept');
export const leaveInterval = () => void setInterval(() => {}, 1000);

export function log(label, lines, started) {
  if (started) raise(started);
  for (let line = 0; line < lines; line++) console.log(label, line);
  console.error(label, 'done');
}

export async function logEverywhere(lines) {
  const started = latch();
  const handle = fork(log, 'fork', lines, started);
  block(started);
  join(handle);
  await spawn(log, 'spawn', lines);
  log('call', lines);
}

export const logAtShutdown = (lines) => onShutdown(() => log('hook', lines));

export function logAndFail(lines) {
  log('failure', lines);
  throw new Error('after logging');
}
