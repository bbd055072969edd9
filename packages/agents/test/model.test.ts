import assert from 'node:assert/strict';
import { describe, expect, test } from 'vitest';
import { explore, loadSource, type Scenario, verify } from '../../../test/model/checker/index.js';
import { isLinearizable, perform } from './fixtures/history.mjs';

const MODULES = [
  'blackboard/blackboard.ts',
  'blackboard/hazards.ts',
  'blackboard/parts.ts',
  'runtime/ready-queue.ts',
  'runtime/roster.ts',
];
const pathOf = (file: string) => `agents/src/${file}`;
const load = (...edits) =>
  loadSource(
    MODULES.map(pathOf),
    edits.map(([file, from, to]) => [pathOf(file), from, to]),
  );

const KEYS = ['a', 'b', 'c'];
const CHUNKS = 6;

/**
 * The whole blackboard, with one bucket and one window of chunks. Each operation gets a new handle, which
 * searches from the first chunk, so memory is reused at the earliest moment.
 */
function open(source, { words, cells }, thread: number) {
  const hazards = source.hazardLayout(0, 3);
  const table = { base: hazards.end, buckets: 1, salt: 0 };
  const heap = { states: hazards.end + 1, base: hazards.end + 16, chunks: CHUNKS };
  return new source.Blackboard(undefined, source.assemble(words, cells, { hazards, table, heap }, thread));
}

/** Threads run scripts of `[key, ...operation]`. The history must be linearizable, and no chunk may be lost. */
function board(initial, scripts, { preemptions = 3, ...options }: Partial<Scenario> = {}) {
  const body = (source, script, thread) => (memory, log) => {
    for (const [key, ...operation] of script) {
      const { value, start, end } = memory.timed(() => perform(open(source, memory, thread), key, operation));
      log({ key, operation, result: value, start, end });
    }
  };
  return (source): Scenario => ({
    ...options,
    preemptions,
    setup(memory) {
      // On a slot of its own, or the guards that it leaves behind would cover for a thread that set none.
      for (const [key, value] of Object.entries(initial)) open(source, memory, 2).set(key, value);
    },
    threads: Object.fromEntries(
      Object.entries(scripts).map(([name, script], thread) => [name, body(source, script, thread)]),
    ),
    check({ logs, died }, memory) {
      const last = open(source, memory, 0);
      const histories = [Object.values(logs)];
      if (died) {
        // The operation that was cut short may take effect at any time, or never.
        const [key, ...operation] = scripts[options.mortal][logs[options.mortal].length] ?? [];
        histories.push([...histories[0], [{ key, operation, unanswered: true, start: -1, end: Infinity }]]);
      }
      for (const key of KEYS) {
        const final = [{ key, operation: ['get'], result: last.get(key), start: 1e9, end: 1e9 }];
        const ofKey = (threads) => [...threads, final].map((events) => events.filter((e) => e.key === key));
        assert(histories.some((threads) => isLinearizable(ofKey(threads), initial[key])));
        last.delete(key);
      }
      if (!died) for (let i = 0; i < CHUNKS; i++) last.set(`${i}`, i);
    },
  });
}

/** Agent 0 ends its step by waiting while two others send to it. It must be queued once, with both messages. */
function mailbox(source): Scenario {
  const sender =
    (message: number) =>
    ({ words }, log) =>
      log(new source.Roster(words, 0).deliver(0, message) === source.WAITING);
  return {
    preemptions: Infinity,
    setup: ({ words }) => new source.Roster(words, 0).begin(0),
    threads: {
      agent: ({ words }, log) => log(new source.Roster(words, 0).wait(0)),
      first: sender(16),
      second: sender(32),
    },
    check({ logs }, { words }) {
      const roster = new source.Roster(words, 0);
      assert.equal(Object.values(logs).flat().filter(Boolean).length, 1);
      const newest = roster.begin(0);
      assert.deepEqual([newest, roster.olderThan(newest)].sort(), [16, 32]);
    },
  };
}

/** Two threads take agents and put them back, round a ring of four slots. Each stays in the queue once. */
function readyQueue(source): Scenario {
  const queueOf = (words) => new source.ReadyQueue(words, 0, 3);
  const shift = ({ words }) => {
    const ids = new Int32Array(2);
    for (let round = 0; round < 2; round++) queueOf(words).addAll(ids, 0, queueOf(words).take(ids, 2));
  };
  return {
    preemptions: 3,
    setup: ({ words }) => queueOf(words).addAll([0, 1, 2], 0, 3),
    threads: { first: shift, second: shift },
    check(_, { words }) {
      const ids = [];
      queueOf(words).take(ids, 4);
      assert.deepEqual(ids.sort(), [0, 1, 2]);
    },
  };
}

// biome-ignore format: a script to a line
const scenarios = {
  'a value is replaced, and its memory reused, under a reader': board({ a: 'old' }, {
    reader: [['a', 'get']],
    writer: [['a', 'set', 'new'], ['b', 'set', 'other']],
  }),
  'an update races with writes that reuse its address': board({ a: 'old' }, {
    updater: [['a', 'update', 1]],
    writer: [['a', 'set', 1], ['a', 'set', 'new']],
  }),
  'two threads add the same new key': board({}, {
    first: [['a', 'add', 1], ['a', 'get']],
    second: [['a', 'add', 2], ['a', 'compareAndSet', 3, 'both']],
  }),
  'a key is deleted and returns while it is added to': board({ a: 1 }, {
    adder: [['a', 'add', 2]],
    deleter: [['a', 'delete'], ['a', 'add', 4]],
  }),
  'an entry is deleted and reused under a walk': board({ a: 1, b: 2, c: 3 }, {
    walker: [['c', 'get']],
    deleter: [['b', 'delete'], ['b', 'set', 4]],
  }),
  'neighbours are deleted while a key is appended': board({ a: 1, b: 2 }, {
    first: [['a', 'delete']],
    second: [['b', 'delete'], ['c', 'set', 3]],
  }),
  'the tail is deleted while a key is appended': board({ a: 1 }, {
    deleter: [['a', 'delete']],
    appender: [['b', 'set', 2]],
  }),
  'two threads reclaim the same memory': board({ a: 'old' }, {
    first: [['a', 'set', 1], ['b', 'set', 2]],
    second: [['c', 'set', 3]],
  }),
  'a writer dies': board({ a: 'old' }, {
    doomed: [['a', 'delete']],
    survivor: [['a', 'set', 'new'], ['a', 'get']],
  }, { mortal: 'doomed', preemptions: 1 }),
  'a message races with going to sleep': mailbox,
  'batches go round the ready queue': readyQueue,
};

test.each(Object.entries(scenarios))('%s', async (_, scenario) => verify(scenario(await load())));

// biome-ignore format: a name and a scenario, then an edit
describe.each([
  ['a reader that sets no guard', 'a value is replaced',
    'blackboard/table.ts', 'this.#hazards.guard(slot, VALUE_GUARD, address);', ''],
  ['a reader that does not confirm its guard', 'a value is replaced',
    'blackboard/table.ts', 'if (confirmed === cell) return', 'return'],
  ['a box without a tag', 'an update races',
    'blackboard/blackboard.ts', 'heap.tagOf(address)', '0'],
  ['a walk that does not confirm its guard', 'an entry is deleted',
    'blackboard/table.ts', 'hold the entry again.\n        continue;', ''],
  ['an unlink that does not freeze the link', 'the tail is deleted',
    'blackboard/table.ts', 'linkOf(entry), LEAVING)', 'linkOf(entry), 0)'],
  ['an entry lost after a failed append', 'two threads add',
    'blackboard/table.ts', 'this.#heap.free(entry);', ''],
  ['a wait that ignores the mailbox', 'a message races',
    'runtime/roster.ts', 'this.move(id, THINKING, IDLE);\n    return true;', 'this.move(id, THINKING, WAITING);'],
  ['a take that ignores the lap', 'batches go round',
    'runtime/ready-queue.ts', 'if ((id & ~mask) !== 0) break;\n        ids[count] = id;', 'ids[count] = id & mask;'],
])('the checker catches', (bug, scenario, ...edit) => {
  test(bug, async () => {
    const [, build] = Object.entries(scenarios).find(([name]) => name.startsWith(scenario));
    const seeded = build(await load(edit));
    expect(() => explore(seeded)).toThrow(/^(Wrong outcome|Data race)/);
  });
});
