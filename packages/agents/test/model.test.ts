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
 * The whole blackboard, with one bucket and one window of chunks. A new handle searches from the first
 * chunk, so memory is reused at the earliest moment.
 */
function open(source, { words, cells }, thread: number) {
  const hazards = source.hazardLayout(0, 3);
  const table = { base: hazards.end, buckets: 1, salt: 0 };
  const heap = { states: hazards.end + 1, base: hazards.end + 16, chunks: CHUNKS };
  return new source.Blackboard(undefined, source.assemble(words, cells, { hazards, table, heap }, thread));
}

/**
 * Threads run scripts of `[key, ...operation]`. The history must be linearizable, and no chunk may be lost. Each
 * operation gets a new handle, except on a thread named `regular`, which keeps its own and so takes shortcuts.
 */
function board(initial, scripts, { preemptions = 3, ...options }: Partial<Scenario> = {}) {
  const body = (source, name, script, thread) => (memory, log) => {
    const kept = name === 'regular' ? open(source, memory, thread) : undefined;
    for (const [key, ...operation] of script) {
      const handle = kept ?? open(source, memory, thread);
      const { value, start, end } = memory.timed(() => perform(handle, key, operation));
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
      Object.entries(scripts).map(([name, script], thread) => [name, body(source, name, script, thread)]),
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

/** Agent 0 ends its step by waiting while two others send to it. It must go on once, with both messages. */
function mailbox(source): Scenario {
  const sender =
    (message: number) =>
    ({ words }, log) =>
      log(new source.Roster(words, 0).deliver(0, message) === source.WAITING);
  return {
    preemptions: Infinity,
    setup: ({ words }) => new source.Roster(words, 0).begin(0),
    threads: {
      agent: ({ words }, log) => log(!new source.Roster(words, 0).wait(0)),
      first: sender(16),
      second: sender(32),
    },
    check({ logs }, { words }) {
      const roster = new source.Roster(words, 0);
      assert.equal(Object.values(logs).flat().filter(Boolean).length, 1);
      assert.equal(roster.statusOf(0), logs.agent[0] ? source.THINKING : source.IDLE);
      const newest = roster.begin(0);
      assert.deepEqual([newest, roster.olderThan(newest)].sort(), [16, 32]);
    },
  };
}

/** Agent 0 goes from step to step, and then idle, while two others send to it. It gets each message once. */
function streak(source): Scenario {
  const sender =
    (message: number) =>
    ({ words }) =>
      new source.Roster(words, 0).deliver(0, message);
  const listOf = (roster, newest) =>
    newest === 0 ? [] : [newest, ...listOf(roster, roster.olderThan(newest))];
  return {
    preemptions: Infinity,
    setup: ({ words }) => new source.Roster(words, 0).begin(0),
    threads: {
      agent({ words }, log) {
        const roster = new source.Roster(words, 0);
        log(listOf(roster, roster.beginAgain(0)));
        log(roster.statusOf(0));
        roster.move(0, source.THINKING, source.IDLE);
      },
      first: sender(16),
      second: sender(32),
    },
    check(
      {
        logs: {
          agent: [early, status],
        },
      },
      { words },
    ) {
      const roster = new source.Roster(words, 0);
      assert.equal(status, source.THINKING);
      assert.deepEqual([...early, ...listOf(roster, roster.begin(0))].sort(), [16, 32]);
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
    setup: ({ words }) => queueOf(words).start(3),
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
  'a read takes a shortcut to an entry that is reused': board({}, {
    regular: [['a', 'set', 1], ['a', 'get']],
    deleter: [['a', 'delete'], ['b', 'set', 2]],
  }),
  'a write takes a shortcut to an entry that is reused for the same number': board({ a: 1 }, {
    regular: [['a', 'get'], ['a', 'set', 5]],
    deleter: [['a', 'delete'], ['b', 'set', 1]],
  }),
  'a shortcut meets another number, then a box': board({ a: 1 }, {
    regular: [['a', 'add', 2], ['a', 'add', 4], ['a', 'get']],
    writer: [['a', 'add', 8], ['a', 'set', 'text']],
  }),
  'a writer dies on a shortcut': board({ a: 1 }, {
    regular: [['a', 'get'], ['a', 'add', 2]],
    survivor: [['a', 'delete'], ['a', 'add', 4]],
  }, { mortal: 'regular', preemptions: 1 }),
  'messages arrive during a streak of steps': streak,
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
    'runtime/roster.ts', 'THINKING, WAITING) === THINKING', 'THINKING, WAITING) >= 0'],
  ['a shortcut read that does not check its entry', 'a read takes',
    'blackboard/shortcuts.ts', '!this.#heap.isLive(shortcut.entry, shortcut.tag)', 'false'],
  ['a shortcut write that does not check its entry', 'a write takes',
    'blackboard/shortcuts.ts', '!this.#heap.isLive(entry, tag)', 'false'],
  ['a shortcut write that sets no guard', 'a write takes',
    'blackboard/shortcuts.ts', 'enter(entry)', 'enter(0)'],
  ['a reclaimed entry that looks live', 'a write takes',
    'memory/heap.ts', 'RECLAIMED = 3', 'RECLAIMED = 1'],
  ['a take that ignores the lap', 'batches go round',
    'runtime/ready-queue.ts', 'if ((id & ~mask) !== 0) break;\n        ids[count] = id;', 'ids[count] = id & mask;'],
])('the checker catches', (bug, scenario, ...edit) => {
  test(bug, async () => {
    const [, build] = Object.entries(scenarios).find(([name]) => name.startsWith(scenario));
    const seeded = build(await load(edit));
    expect(() => explore(seeded)).toThrow(/^(Wrong outcome|Data race)/);
  });
});
