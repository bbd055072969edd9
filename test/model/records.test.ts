import assert from 'node:assert/strict';
import type { Scenario } from './checker/index.js';
import { checkCore } from './core-source.js';

/** A word that core leaves unused, standing in for a queue of one id. */
const HINT = 0;

const recordsOf = (core, words: Int32Array, thread: number) =>
  new core.Records(words, core.makeTag(thread, 0));

/** The scenarios use two records at most. */
const statesOf = (core) => [1, 2].map((index) => core.addressOf(index) + core.Field.STATE);

/** Makes a queued fork whose SLOT field holds `mark`. */
function publish(core, records, mark: number, enqueue = 'enqueue'): number {
  const id = records.create(core.Kind.FORK, 0, 0, mark);
  records[enqueue](id, core.Queue.FORKS);
  Atomics.store(records.words, HINT, id);
  return id;
}

/** The owner takes back or collects two forks in turn, in one record, while thieves hold stale ids. */
function recycling(core): Scenario {
  const thief =
    (thread: number) =>
    ({ words }, log) => {
      const records = recordsOf(core, words, thread);
      const id = Atomics.load(words, HINT);
      if (id === 0 || !records.claim(id, core.Queue.FORKS)) return;
      const mark = records.get(id, core.Field.SLOT);
      log({ id, mark });
      records.set(id, core.Field.INLINE, -mark);
      records.finish(id);
    };
  return {
    preemptions: Infinity,
    relaxed: statesOf(core),
    threads: {
      owner({ words }, log) {
        const records = recordsOf(core, words, 0);
        for (const mark of [1, 2]) {
          const id = publish(core, records, mark);
          log({ id, mark, made: true });
          if (records.withdraw(id)) log({ id, mark });
          else if (core.statusOf(records.state(id)) !== core.Status.DONE) continue;
          else assert.equal(records.get(id, core.Field.INLINE), -mark);
          records.free(id);
        }
      },
      first: thief(1),
      second: thief(2),
    },
    check({ logs }) {
      const entries = Object.values(logs).flat();
      const made = entries.filter((entry) => entry.made).map(({ id, mark }) => ({ id, mark }));
      assert.notEqual(made[0].id, made[1].id, 'a recycled record kept its id');
      assert.deepEqual(
        entries.filter((entry) => !entry.made).sort((a, b) => a.mark - b.mark),
        made,
      );
    },
  };
}

/** The host makes two calls in turn, in one record, and has each result from its inbox. */
function calling(core): Scenario {
  const worker =
    (thread: number) =>
    ({ words }) => {
      const records = recordsOf(core, words, thread);
      const id = Atomics.load(words, HINT);
      if (id === 0 || !records.claim(id, core.Queue.FORKS)) return;
      records.set(id, core.Field.INLINE, -records.get(id, core.Field.SLOT));
      records.finishUnreleased(id);
      core.post(words, core.HOST, core.addressOf(id));
    };
  return {
    preemptions: Infinity,
    relaxed: statesOf(core),
    threads: {
      host({ words }, log) {
        const [records, box] = [recordsOf(core, words, core.HOST), new core.Inbox(words, core.HOST)];
        for (const mark of [1, 2]) {
          const id = publish(core, records, mark, 'enqueueUnreleased');
          if (box.take() === 0) return;
          log([mark, records.get(id, core.Field.INLINE), core.statusOf(records.state(id))]);
          records.free(id);
        }
      },
      first: worker(0),
      second: worker(1),
    },
    check({ logs }) {
      for (const [mark, result, status] of logs.host)
        assert.deepEqual([result, status], [-mark, core.Status.DONE]);
    },
  };
}

/** Two threads return records to their home while it allocates. */
function returning(mortal?: string) {
  return (core): Scenario => {
    const create = (records) => core.addressOf(records.create(core.Kind.ITEM, 0, 0, 0));
    const giveBack =
      (thread: number) =>
      ({ words }, log) => {
        recordsOf(core, words, thread).free(thread);
        log(core.addressOf(thread));
      };
    return {
      preemptions: mortal ? 3 : Infinity,
      mortal,
      setup({ words }) {
        const home = recordsOf(core, words, 0);
        assert.deepEqual([create(home), create(home)], [1, 2].map(core.addressOf));
      },
      threads: {
        home({ words }, log) {
          const records = recordsOf(core, words, 0);
          log(create(records));
          log(create(records));
        },
        first: giveBack(1),
        second: giveBack(2),
      },
      check({ logs, died }, { words }) {
        const home = recordsOf(core, words, 0);
        const allocated = [...logs.home, create(home), create(home)];
        assert.equal(new Set(allocated).size, allocated.length, 'a record was handed out twice');
        // A home that dies while it takes its returned list leaks that list.
        if (died && mortal === 'home') return;
        assert(
          [...logs.first, ...logs.second].every((at) => allocated.includes(at)),
          'a record leaked',
        );
      },
    };
  };
}

function extending(core): Scenario {
  const allocator =
    (thread: number) =>
    ({ words }, log) => {
      const lists = new core.FreeLists(words, thread);
      log(lists.allocate(core.RECORD_CLASS), lists.allocate(1));
    };
  return {
    preemptions: Infinity,
    threads: { first: allocator(0), second: allocator(1) },
    check: ({ logs }) => assert.equal(new Set([...logs.first, ...logs.second]).size, 4),
  };
}

/** Three records from two senders reach a receiver that parks whenever its inbox is empty. */
function inbox(core): Scenario {
  const sender =
    (indexes: number[]) =>
    ({ words }) => {
      for (const index of indexes) {
        words[core.addressOf(index) + core.Field.SLOT] = index;
        core.post(words, core.HOST, core.addressOf(index));
        new core.Sleep(words, 2).wake(core.HOST);
      }
    };
  return {
    preemptions: 3,
    threads: {
      first: sender([1, 2]),
      second: sender([3]),
      receiver({ words }, log) {
        const [box, sleep] = [new core.Inbox(words, core.HOST), new core.Sleep(words, 2)];
        for (let received = 0; received < 3; ) {
          const at = box.take();
          if (at !== 0) {
            log(words[at + core.Field.SLOT]);
            received++;
          } else if (box.isEmpty()) {
            if (sleep.park(core.HOST, core.Rest.IDLE, () => !box.isEmpty()))
              sleep.wait(core.HOST, core.Rest.IDLE);
            sleep.unpark(core.HOST);
          }
        }
      },
    },
    check: ({ logs }) => assert(['1,2,3', '1,3,2', '3,1,2'].includes(`${logs.receiver}`)),
  };
}

checkCore(
  {
    'a recycled record runs each fork once': recycling,
    'a posted result is whole': calling,
    'records returned to their home': returning(),
    'death while returning a record': returning('first'),
    'death while allocating': returning('home'),
    'two threads extend the zones': extending,
    'an inbox keeps order and wakes its receiver': inbox,
  },
  // biome-ignore format: a table
  [
    ['a free that keeps the generation', 'a recycled record runs each fork once', /kept its id/,
      'records.ts', '((id >> INDEX_BITS) + 1)', '(id >> INDEX_BITS)'],
    ['a result released by a plain store', 'a recycled record runs each fork once', /Data race/,
      'records.ts', 'Atomics.store(this.words, addressOf(id) + Field.STATE, stateOf(id, Status.DONE, this.tag))',
      'this.words[addressOf(id) + Field.STATE] = stateOf(id, Status.DONE, this.tag)'],
    ['a result posted by a plain store', 'a posted result is whole', /Data race/,
      'free-lists.ts', 'Atomics.compareExchange(words, head, expected, block)', '((words[head] = block), expected)'],
    ["a free onto another thread's plain list", 'records returned to their home', /leaked/,
      'free-lists.ts', 'home !== this.#thread', 'false'],
    ['a list push that does not retry', 'records returned to their home', /leaked/,
      'free-lists.ts', 'if (seen === expected) return;', 'return;'],
    ['an inbox emptied by a load and a store', 'an inbox keeps order and wakes its receiver', /Deadlock/,
      'inbox.ts', 'Atomics.exchange(words, this.#head, 0)', 'Atomics.load(words, this.#head) + Atomics.store(words, this.#head, 0)'],
  ],
  // So that three records take more than one round to reverse.
  [['inbox.ts', 'REVERSAL_STEP = 4096', 'REVERSAL_STEP = 2']],
);
