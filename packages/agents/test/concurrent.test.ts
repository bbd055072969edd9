import { Blackboard } from '@skua/agents';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { backends } from '../../../test/support/backends.js';
import { latch } from '../../../test/support/latch.mjs';
import { beforeEachAtomic } from './fixtures/atomics.mjs';
import { isLinearizable, perform } from './fixtures/history.mjs';

const THREADS = 3;
const small = () => Blackboard.create({ bytes: 2 ** 16 });

const key = fc.constantFrom('a', 'b');
const value = fc.oneof(
  fc.nat(2),
  fc.nat(2).map((tag) => ({ tag, padding: `${tag}`.repeat(100) })),
);
const operation = fc.oneof(
  fc.tuple(fc.constantFrom('get', 'has', 'delete')),
  fc.tuple(fc.constant('set'), value),
  fc.tuple(fc.constantFrom('add', 'update'), fc.nat(1000)),
  fc.tuple(fc.constant('compareAndSet'), fc.option(value, { nil: undefined }), value),
);

test('the history check refuses a stale read and a lost update', () => {
  const event = (operation, result, start, end) => [{ operation, result, start, end }];
  expect(isLinearizable([event(['set', 1], undefined, 0, 2), event(['get'], undefined, 1, 3)])).toBe(true);
  expect(isLinearizable([event(['set', 1], undefined, 0, 1), event(['get'], undefined, 2, 3)])).toBe(false);
  expect(isLinearizable([event(['add', 1], 1, 0, 2), event(['add', 1], 1, 1, 3)])).toBe(false);
});

test.each([[['get']], [['set', 'new']], [['update', 1]], [['add', 1]], [['delete']]])(
  'a thread may stop for good anywhere inside %j',
  (operation) => {
    // The handle that stored a number has a shortcut to it.
    for (const [initial, sameHandle] of [[undefined], [5], [5, true], [{ tag: 'old' }]]) {
      for (let allowed = 0, finished = false; !finished; allowed++) {
        const board = small();
        if (initial !== undefined) board.set('key', initial);
        const handle = sameHandle ? board : Blackboard.attach(board.buffer);
        let left = allowed;
        // Once this throws it always does, so no clean-up reaches the board either.
        const stop = () => expect.assert(left-- > 0, 'stopped');
        try {
          beforeEachAtomic(board.buffer, stop, () => perform(handle, 'key', operation));
          finished = true;
        } catch (error) {
          expect(error.message).toBe('stopped');
        }
        const whole = small();
        if (initial !== undefined) whole.set('key', initial);
        perform(whole, 'key', operation);
        expect([initial, whole.get('key')]).toContainEqual(board.get('key'));
        // Twice the chunks that the board has.
        for (let i = 0; i < 800; i++) {
          board.set('key', 'later');
          if (!board.delete('key')) expect.unreachable();
        }
      }
    }
  },
);

test('readers on different slots write no word within 64 bytes of one that the other touches', () => {
  const board = small();
  board.set('text', 'value');
  const touchedBy = (reader, during = () => {}) => {
    const touched = [];
    const note = (name, view, index) => {
      touched.push({ writes: name !== 'load', byte: index * view.BYTES_PER_ELEMENT });
      if (name === 'store') during();
    };
    beforeEachAtomic(board.buffer, note, () => reader.get('text'));
    return touched;
  };
  // Two readers that meet once move apart and stay there.
  const other = Blackboard.attach(board.buffer);
  let met = false;
  touchedBy(board, () => {
    if (met) return;
    met = true;
    other.get('text');
  });
  const written = touchedBy(board).filter(({ writes }) => writes);
  expect(written.length).toBeGreaterThan(0);
  for (const { byte } of touchedBy(other)) {
    for (const write of written) expect(Math.abs(write.byte - byte)).toBeGreaterThanOrEqual(64);
  }
});

describe.each(backends)('on $name', ({ share }) => {
  const opening = share(new URL('./fixtures/board-tasks.mjs', import.meta.url), { threads: THREADS });
  let pool: Awaited<ReturnType<typeof opening>>;
  beforeAll(async () => {
    pool = await opening();
  });

  const together = (name, board, argsOf) => {
    const shared = { arrived: latch(), clock: latch(), stops: latch(), finished: latch() };
    return Promise.all(
      Array.from({ length: THREADS }, (_, worker) =>
        pool.run(name, [board.buffer, shared, THREADS, ...argsOf(worker)], { worker }),
      ),
    );
  };

  test('recorded histories are linearizable', async () => {
    const script = (seed) => [fc.sample(fc.tuple(key, operation), { seed, numRuns: 1000 })];
    const histories = await together('record', small(), script);
    const overlapped = histories.flat().filter(({ start, end }) => end > start + 1);
    expect(overlapped.length).toBeGreaterThan(100);
    for (const key of ['a', 'b']) {
      expect(isLinearizable(histories.map((events) => events.filter((e) => e.key === key)))).toBe(true);
    }
  });

  test('after a reader and a writer die inside operations, endless updates fit and stay whole', async () => {
    const board = small();
    board.set('list', [0]);
    board.set('updated', { count: 0 });
    const die = (operation, early) =>
      expect(pool.tasks.dieInside(board.buffer, 'list', operation, early)).rejects.toMatchObject({
        code: 'ERR_SKUA_WORKER_EXIT',
      });
    await die(['get'], 1);
    await die(['set', [0]], 1);

    const rounds = 6000;
    expect(await together('churn', board, (worker) => [worker, rounds])).toEqual([0, 0, 0]);
    expect([board.get('added'), board.get('updated').count]).toEqual([THREADS * rounds, THREADS * rounds]);
  });
});
