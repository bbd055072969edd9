import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { drain } from './drain.js';
import { open, SMALL, subjects } from './subjects.js';

const POOL_SHAPE = { workers: 4, lanes: 4, laneCapacity: 2 ** 20, dequeCapacity: 2 ** 16, fifoCapacity: 256 };
const lists = (length: number) => Array.from({ length }, (): number[] => []);

/** The interface's meaning, on arrays. */
function reference() {
  const [lanes, deques, fifos] = [lists(SMALL.lanes), lists(SMALL.workers), lists(SMALL.workers)];
  const push = (list, capacity, id) => list.length < capacity && list.push(id) > 0;
  const filled = (mask) => lanes.find((lane, index) => mask & (1 << index) && lane.length > 0);
  return (me: number) => ({
    injector: {
      push: (lane, id) => push(lanes[lane], SMALL.laneCapacity, id),
      take: (mask) => filled(mask)?.shift() ?? 0,
      isEmpty: (mask) => !filled(mask),
    },
    owner: {
      pushFork: (id) => push(deques[me], SMALL.dequeCapacity, id),
      popFork: () => deques[me].pop() ?? 0,
      pushSpawn: (id) => push(fifos[me], SMALL.fifoCapacity, id),
      takeSpawn: () => fifos[me].shift() ?? 0,
    },
    thief: {
      stealFork: (victim) => deques[victim].shift() ?? 0,
      stealSpawns(victim) {
        const [oldest = 0, ...rest] = fifos[victim].splice(0, Math.ceil(fifos[victim].length / 2));
        fifos[me].push(...rest);
        return oldest;
      },
      hasForks: (victim) => deques[victim].length > 0,
      isEmpty: (victim) => deques[victim].length + fifos[victim].length === 0,
    },
  });
}

const operations = {
  inject: ({ injector }, { pick, id }) =>
    [id, id ^ 2 || 1].map((each) => injector.push(pick % SMALL.lanes, each)),
  take: ({ injector }, { pick }) => injector.take(pick),
  lanesEmpty: ({ injector }, { pick }) => injector.isEmpty(pick),
  pushFork: ({ owner }, { id }) => owner.pushFork(id),
  pushForks: ({ owner }) => [1, 2, 3].map((id) => owner.pushFork(id)),
  popFork: ({ owner }) => owner.popFork(),
  pushSpawns: ({ owner }, { id }) => [id, 1, 2, 3].map((each) => owner.pushSpawn(each)),
  takeSpawn: ({ owner }) => owner.takeSpawn(),
  stealFork: ({ thief }, { victim }) => thief.stealFork(victim),
  stealSpawns: ({ owner, thief }, { victim }) => [drain(() => owner.takeSpawn()), thief.stealSpawns(victim)],
  victimEmpty: ({ thief }, { victim }) => [thief.isEmpty(victim), thief.hasForks(victim)],
};

const step = fc.record({
  name: fc.constantFrom('replace', ...Object.keys(operations)),
  me: fc.nat(SMALL.workers - 1),
  victim: fc.nat(SMALL.workers - 1),
  pick: fc.nat(2 ** SMALL.lanes - 1),
  id: fc.integer({ min: 1, max: 2 ** 31 - 1 }),
});

describe.each(subjects)('%s', (_, backend) => {
  test('any sequence of operations and replacements matches plain arrays', async () => {
    const property = fc.asyncProperty(fc.array(step, { maxLength: 400, size: 'max' }), async (steps) => {
      const { host, attachAs } = await open(backend, SMALL);
      const workers = Array.from({ length: SMALL.workers }, (_, worker) => attachAs(worker));
      const expected = reference();
      for (const each of steps) {
        if (each.name === 'replace') {
          expect(host.recover(each.me)).toBe(true);
          workers[each.me] = attachAs(each.me);
          continue;
        }
        const { injector } = each.victim === each.me ? host : workers[each.me];
        const run = operations[each.name];
        expect(run({ ...workers[each.me], injector }, each)).toEqual(run(expected(each.me), each));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('a stack overflow leaves an operation either done or not begun', async () => {
    const { attachAs } = await open(backend, { ...SMALL, laneCapacity: 2 ** 14, fifoCapacity: 2 ** 14 });
    const [{ injector, owner }, other] = [attachAs(0), attachAs(1)];
    const pushes = [(id) => owner.pushFork(id), (id) => owner.pushSpawn(id), (id) => injector.push(1, id)];
    const takes = [
      () => owner.popFork(),
      () => other.thief.stealFork(0),
      () => other.owner.takeSpawn() || other.thief.stealSpawns(0),
      () => injector.take(0b111),
    ];
    // Each id's pushes minus its takes. Nothing here is a call, which could itself overflow.
    const balance = new Int32Array(100_000);
    let [id, tries] = [1, 0];
    function atEveryDepth() {
      try {
        atEveryDepth();
      } catch {}
      if (tries++ >= 3000) return;
      for (let turn = 0; turn < 2 * pushes.length + takes.length; turn++) {
        try {
          if (turn >= takes.length && pushes[turn % pushes.length](id)) balance[id++]++;
          if (turn < takes.length) balance[takes[turn]()]--;
        } catch {}
      }
    }
    // The second time, the operations are compiled, and overflow deeper inside.
    for (let round = 0; round < 2; round++, tries = 0) atEveryDepth();
    for (const take of takes) for (const left of drain(take)) balance[left]--;
    expect(id).toBeGreaterThan(1000);
    expect(balance.findIndex((count, index) => index > 0 && count !== 0)).toBe(-1);
  });

  test('a lane holds a million ids, in order', async () => {
    const { host, attachAs } = await open(backend, POOL_SHAPE);
    let pushed = 0;
    while (pushed <= POOL_SHAPE.laneCapacity && host.injector.push(3, pushed + 1)) pushed++;
    const { injector } = attachAs(0);
    let inOrder = 0;
    while (injector.take(0b1111) === inOrder + 1) inOrder++;
    expect([pushed, inOrder]).toEqual([POOL_SHAPE.laneCapacity, POOL_SHAPE.laneCapacity]);
  });

  test('pools are independent', async () => {
    const [first, second] = [await open(backend, SMALL), await open(backend, SMALL)];
    first.host.injector.push(0, 1);
    second.host.injector.push(0, 2);
    first.attachAs(0).owner.pushFork(3);
    first.host.dispose();
    const { injector, owner } = second.attachAs(0);
    expect([drain(() => injector.take(1)), owner.popFork()]).toEqual([[2], 0]);
  });

  test('unused capacity takes no memory', async () => {
    const before = process.memoryUsage.rss();
    for (let pool = 0; pool < 20; pool++) (await open(backend, POOL_SHAPE)).attachAs(0).owner.pushFork(1);
    // Touching the lanes alone would take 320 MiB or more.
    expect(process.memoryUsage.rss() - before).toBeLessThan(100 * 2 ** 20);
  });
});
