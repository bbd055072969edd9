// The host learns of a death only on its event loop, so no dead worker may block it for good.
import * as mutex from '@skua/mutex/queues';
import * as sab from '@skua/sab/queues';
import { expect, test, vi } from 'vitest';
import { drain } from './drain.js';
import { open, SMALL } from './subjects.js';

/** Runs `operation` as a worker that dies just after its first compare-and-swap. */
function dieAfterClaim(operation: () => void) {
  const die = () => {
    throw new Error('died');
  };
  const { compareExchange } = Atomics;
  const spy = vi
    .spyOn(Atomics, 'compareExchange')
    .mockImplementation((...args) => die(compareExchange(...args)));
  expect(operation).toThrow('died');
  spy.mockRestore();
}

test('mutex: the host is refused while a dead worker holds the lock, until it recovers', async () => {
  const { host, attachAs } = await open(mutex.createBackend(), SMALL);
  host.injector.push(0, 1);
  dieAfterClaim(() => attachAs(1).owner.popFork());
  expect([host.injector.push(0, 2), host.injector.take(1), host.injector.isEmpty(2)]).toEqual([
    false,
    0,
    false,
  ]);
  expect(host.recover(1)).toBe(true);
  expect([host.injector.push(0, 3), drain(() => host.injector.take(1))]).toEqual([true, [1, 3]]);
});

test("sab: ids behind a dead pusher's hole come out once the host recovers", async () => {
  const { host, attachAs } = await open(sab.createBackend(), SMALL);
  dieAfterClaim(() => attachAs(1).injector.push(0, 1));
  host.injector.push(0, 2);
  expect([host.injector.take(1), host.injector.isEmpty(1)]).toEqual([0, false]);
  expect(host.recover(1)).toBe(true);
  expect(drain(() => host.injector.take(1))).toEqual([2]);
});
