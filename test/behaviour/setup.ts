import { setImmediate } from 'node:timers/promises';
import { expect } from 'vitest';
import { backends } from '../support/backends.js';
import { latches, raise, reached } from '../support/latch.mjs';

export { backends };

export const taskModule = (name: string) => new URL(`./tasks/${name}.mjs`, import.meta.url);

const crossed = (...layouts) =>
  backends.flatMap((backend) => layouts.map((options) => ({ ...backend, ...options, options })));

/** Every backend with one thread, and with several in both modes of publication. */
export const layouts = crossed(
  { threads: 1, publish: 'lazy' },
  { threads: 3, publish: 'lazy' },
  { threads: 2, publish: 'eager' },
);

/** For work without forks, to which publication makes no difference. */
export const lazyLayouts = layouts.filter(({ publish }) => publish === 'lazy');

/** The layouts in which work can be stolen. */
export const parallelLayouts = layouts.filter(({ threads }) => threads > 1);

/** For a pool in which a cancelled task must stop by itself, however long it waits for a core. */
export const neverKill = { killAfter: Infinity };

export const range = (length: number) => Array.from({ length }, (_, index) => index);

/** Matches one of Skua's errors whose message mentions `text`. */
export const coded = (code: string, text = '') => ({
  code: `ERR_SKUA_${code}`,
  message: expect.stringContaining(text),
});

/** What a promise rejects with. Taking it at once also keeps a rejection that comes early from being unhandled. */
export const reasonOf = (promise: Promise<unknown>) =>
  promise.then(
    (value) => expect.unreachable(`Expected a rejection, got ${String(value)}`),
    (reason) => reason,
  );

/** Whether a promise is still pending after the event loop has had a turn. */
export function isPending(promise: Promise<unknown>) {
  const settled = () => false;
  return Promise.race([promise.then(settled, settled), setImmediate(true)]);
}

export async function collect(values: AsyncIterable<unknown>, into: unknown[] = []) {
  for await (const value of values) into.push(value);
  return into;
}

/** Blocks the given workers in a call each. The function that it gives lets them go. */
export async function occupy(pool, workers = range(pool.threads)) {
  const { started, release } = latches();
  const calls = Promise.allSettled(workers.map((worker) => pool.run('hold', [started, release], { worker })));
  await reached(started, workers.length);
  return () => {
    raise(release);
    return calls;
  };
}

/** Shows that every worker is free, and that no call has been left behind. */
export async function expectIdle(pool) {
  expect(await pool.broadcast('where', [])).toEqual(range(pool.threads));
  await expect
    .poll(() => pool.stats(), { timeout: 20_000, interval: 2 })
    .toMatchObject({ queued: 0, running: 0 });
}

/** Makes a call that can be aborted. `abort` gives what the call then rejects with. */
export function abortable(pool, name: string, args: unknown[], options = {}) {
  const controller = new AbortController();
  const reason = reasonOf(pool.run(name, args, { ...options, signal: controller.signal }));
  return () => {
    controller.abort('enough');
    return reason;
  };
}
