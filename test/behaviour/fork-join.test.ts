import { describe, expect, test } from 'vitest';
import { count, latch, latches, raise, reached } from '../support/latch.mjs';
import { backends, isPending, layouts, parallelLayouts, range, taskModule } from './setup.js';
import * as plain from './tasks/forks.mjs';

const module = taskModule('forks');

/** What holds with or without a thief. */
function forksWork(getTasks: () => Promise<typeof plain>) {
  test('nested forks give the sequential result', async () => {
    const tasks = await getTasks();
    expect(await Promise.all([0, 1, 2, 20].map((n) => tasks.fib(n)))).toEqual([0, 1, 1, 6765]);
    expect(await tasks.chain(1000)).toBe(1000);
  });

  test('a fork takes any number of arguments of any type', async () => {
    const tasks = await getTasks();
    for (let length = 0; length <= 12; length++) {
      const numbers = range(length).map((index) => index + 0.5);
      for (const args of [numbers, [...numbers, 'text'], [undefined, ...numbers], [...numbers, { a: 1 }]]) {
        expect(await tasks.forkWith(...args)).toStrictEqual(args);
      }
    }
  });

  test('in a storm, numbers arrive in order and an object in any place is copied', async () => {
    const tasks = await getTasks();
    for (const numbers of range(9).map((last) => range(last + 1))) {
      for (const place of numbers) {
        expect(await tasks.forkObjectAmongNumbers(numbers, place)).toEqual([
          numbers.with(place, { changed: false }),
          numbers.toReversed(),
        ]);
      }
    }
  });

  test('forks are joined in any order', async () => {
    const tasks = await getTasks();
    const forward = range(5003);
    for (const order of [forward, forward.toReversed(), forward.map((index) => (index * 7919) % 5003)]) {
      expect(await tasks.joinInOrder(order)).toEqual(order);
    }
    expect(await tasks.slidingWindow(20_000, 3)).toBe((20_000 * 19_999) / 2);
  });

  test('a task forks before and after an await, and in a callback', async () => {
    const tasks = await getTasks();
    expect(await tasks.fibAcrossAwaits(15)).toEqual([610, 610, 610]);
    expect(await tasks.fibInCallback(15)).toBe(610);
  });

  test("join rethrows its fork's error, and no sibling is affected", async () => {
    expect(await (await getTasks()).failAmongSiblings()).toEqual(['second failed', 'third', 'first']);
  });

  test("a fork's unjoined forks have run by the time it is joined", async () => {
    expect(await (await getTasks()).leaveUnjoinedInFork(latch(), 50)).toEqual(['left', 50]);
  });

  test('cancel discards the outcome, and spares the siblings', async () => {
    expect(await (await getTasks()).cancelUnstarted(latch())).toBe('kept');
  });
}

describe('forks outside a pool', () => forksWork(async () => plain));

describe.each(layouts)('forks on $name, $threads threads, $publish', ({ share, options }) => {
  const shared = share(module, options);
  forksWork(async () => (await shared()).tasks);

  test('forks nest ten thousand deep', async () => {
    expect(await (await shared()).tasks.chain(10_000)).toBe(10_000);
  });

  test.each(['leaveUnjoined', 'leaveUnjoinedAfterAwait'])('unjoined forks still run: %s', async (name) => {
    const runs = latch();
    expect(await (await shared()).run(name, [runs, 100])).toBe('left');
    expect(count(runs)).toBe(100);
  });

  test.each(['leaveFailures', 'leaveFailuresAfterAwait'])(
    "the earliest unjoined fork's error fails the task: %s",
    async (name) => {
      await expect((await shared()).run(name, [latch()])).rejects.toThrow('earliest');
    },
  );

  test('a result is copied before the unjoined forks run', async () => {
    expect(await (await shared()).tasks.resultThenChange(latch())).toEqual({ value: 'as returned' });
  });

  if (options.threads === 1) {
    describe('with no thief', () => {
      test.each(['throwAfterForking', 'throwAfterForkingAsync', 'throwAfterAwaitAndForking'])(
        'an error that escapes drops the unstarted forks: %s',
        async (name) => {
          const pool = await shared();
          const runs = latch();
          await expect(pool.run(name, [runs])).rejects.toThrow('the parent failed');
          await pool.tasks.cancelUnstarted(runs);
          expect(count(runs)).toBe(0);
        },
      );
    });
  }
});

describe.each(parallelLayouts)('stolen forks on $name, $threads threads, $publish', ({ share, options }) => {
  const shared = share(module, options);

  test.each(['return', 'throw'])('a task that ends by %s waits for its stolen fork', async (how) => {
    const written = latch();
    await Promise.allSettled([(await shared()).tasks.endDuringStolenFork(how, written)]);
    expect(count(written)).toBe(1);
  });

  test('cancel waits for the fork to stop', async () => {
    expect(await (await shared()).tasks.endDuringStolenFork('cancel', latch())).toBe(1);
  });

  test("cancel reaches the fork's subtree, and not its parent", async () => {
    const { tasks } = await shared();
    expect(await tasks.cancelRunning()).toEqual({ stopped: 1, parentCancelled: false, after: 55 });
    expect(await tasks.cancelFailed()).toBe('unharmed');
  });
});

describe.each(backends)('a waiting join on $name', ({ open }) => {
  test('runs the forks of its thief', async () => {
    const [joiner, helper] = await (await open(module)).tasks.helpThief();
    expect(helper).toBe(joiner);
  });

  test.each(['lazy', 'eager'])('runs no unrelated call or fork, when publication is %s', async (publish) => {
    const pool = await open(module, { threads: 3, concurrency: 4, publish });
    const { joining, release } = latches();
    const joiner = pool.run('joinHeldFork', [joining, release], { worker: 0 });
    await reached(joining);
    const pinned = pool.run('joinsBeneath', [], { worker: 0 });
    const others = await Promise.all([pool.tasks.offerForks(), pool.map('joinsBeneath', range(20))]);
    expect(new Set(others.flat())).toEqual(new Set([0]));
    expect(await isPending(pinned)).toBe(true);
    raise(release);
    await joiner;
    expect(await pinned).toBe(0);
  });
});
