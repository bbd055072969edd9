// A real overflow lands where V8's frames happen to end. These land on every `Atomics` call in turn.
import * as mutex from '@skua/mutex/queues';
import * as sab from '@skua/sab/queues';
import { describe, expect, test, vi } from 'vitest';
import { drain } from './drain.js';
import { open, SMALL } from './subjects.js';

/** Lets `allowed` atomic accesses through, and overflows at each one after. Undefined if `operation` threw. */
function overflowAfter(allowed: number, operation: () => number | boolean) {
  let calls = 0;
  for (const name of ['load', 'store', 'exchange', 'compareExchange'] as const) {
    const real = Atomics[name];
    vi.spyOn(Atomics, name).mockImplementation((...args) => {
      if (calls++ >= allowed) throw new RangeError('Maximum call stack size exceeded');
      return real(...args);
    });
  }
  try {
    return operation();
  } catch {
    return undefined;
  } finally {
    vi.restoreAllMocks();
  }
}

const NEW_ID = 9;
const operations = {
  pushFork: (victim) => victim.owner.pushFork(NEW_ID),
  popFork: (victim) => victim.owner.popFork(),
  pushSpawn: (victim) => victim.owner.pushSpawn(NEW_ID),
  takeSpawn: (victim) => victim.owner.takeSpawn(),
  push: (victim) => victim.injector.push(0, NEW_ID),
  take: (victim) => victim.injector.take(1),
  stealFork: (_, other) => other.thief.stealFork(0),
  stealSpawns: (_, other) => other.thief.stealSpawns(0),
};

describe.each([sab.createBackend(), mutex.createBackend()])('$name', (backend) => {
  test.each(Object.entries(operations))('%s either completes or moves no id', async (_, operation) => {
    for (let allowed = 0; allowed < 8; allowed++) {
      const { host, attachAs } = await open(backend, SMALL);
      const [victim, other] = [attachAs(0), attachAs(1)];
      for (const id of [1, 2]) victim.owner.pushFork(id);
      for (const id of [3, 4, 5, 6]) victim.owner.pushSpawn(id);
      host.injector.push(0, 7);
      // The victim now believes in two forks, and must race for the one that is left.
      const stolen = other.thief.stealFork(0);

      const result = overflowAfter(allowed, () => operation(victim, other));

      expect(host.injector.push(0, 8)).toBe(true);
      const left = drain(
        () =>
          victim.owner.popFork() ||
          victim.thief.stealSpawns(1) ||
          victim.owner.takeSpawn() ||
          host.injector.take(1),
      );
      const taken = typeof result === 'number' ? [result] : [];
      expect([stolen, ...taken, ...left].sort()).toEqual([
        1,
        2,
        3,
        4,
        5,
        6,
        7,
        8,
        ...(result === true ? [NEW_ID] : []),
      ]);
    }
  });
});
