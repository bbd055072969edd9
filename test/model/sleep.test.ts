import assert from 'node:assert/strict';
import type { Scenario } from './checker/index.js';
import { checkCore } from './core-source.js';

/** Words that core leaves unused: how much work is queued, and a plain word that the gate guards. */
const [WORK, GUARDED] = [0, 1];
const WORKERS = 2;

const hasWork = (words: Int32Array) => Atomics.load(words, WORK) > 0;

function takeWork(words: Int32Array): boolean {
  for (let queued = Atomics.load(words, WORK); queued > 0; queued = Atomics.load(words, WORK)) {
    if (Atomics.compareExchange(words, WORK, queued, queued - 1) === queued) return true;
  }
  return false;
}

function produce(core, words: Int32Array): void {
  Atomics.add(words, WORK, 1);
  new core.Sleep(words, WORKERS).wakeAny(true);
}

/**
 * A worker's side of the protocol in sleep/README.md. Its first task never ends, so it cannot make up for a
 * wake-up that another worker missed.
 */
const worker =
  (core, me: number, rest: number) =>
  ({ words }) => {
    const sleep = new core.Sleep(words, WORKERS);
    for (;;) {
      const searching = sleep.startSearching(me);
      const found = takeWork(words);
      if (searching) sleep.stopSearching(me);
      if (found) return hasWork(words) && sleep.wakeAny(true);
      if (sleep.park(me, rest, () => hasWork(words))) sleep.wait(me, rest);
      sleep.unpark(me);
    }
  };

function checkNoneMissed({ parked }, { words }): void {
  assert(parked.length === 0 || !hasWork(words), `Lost wake-up: ${parked} parked while work waits`);
}

const parking =
  (pieces: number, rest: string, preemptions: number) =>
  (core): Scenario => ({
    preemptions,
    threads: {
      first: worker(core, 0, core.Rest[rest]),
      second: worker(core, 1, core.Rest[rest]),
      producer({ words }) {
        for (let piece = 0; piece < pieces; piece++) produce(core, words);
      },
    },
    mayPark: ['first', 'second'],
    check: checkNoneMissed,
  });

/** Worker 1 queues work and then looks for some, dying at any step. Worker 0 must still get to work. */
const dying = (core): Scenario => ({
  preemptions: 3,
  threads: {
    survivor: worker(core, 0, core.Rest.IDLE),
    victim(memory) {
      produce(core, memory.words);
      worker(core, 1, core.Rest.IDLE)(memory);
    },
    host({ words }) {
      new core.Sleep(words, WORKERS).forget(1);
      produce(core, words);
    },
  },
  mortal: 'victim',
  after: { host: 'victim' },
  mayPark: ['survivor', 'victim'],
  check: checkNoneMissed,
});

/** A joiner waits for two events: a fork of its call is published, then its own fork ends. */
function joining(core): Scenario {
  const ROOT = 7;
  const announce =
    (wake) =>
    ({ words }) => {
      Atomics.add(words, WORK, 1);
      wake(new core.Sleep(words, WORKERS));
    };
  return {
    preemptions: Infinity,
    threads: {
      joiner({ words }) {
        const sleep = new core.Sleep(words, WORKERS);
        for (let seen = 0; seen < 2; seen = Atomics.load(words, WORK)) {
          sleep.parkJoiner(0, ROOT, () => Atomics.load(words, WORK) > seen);
        }
      },
      forker: announce((sleep) => sleep.wakeJoiners(ROOT)),
      thief: announce((sleep) => sleep.wakeJoiner(0)),
    },
    check: (_, { words }) => assert.equal(words[core.JOINER_COUNT], 0),
  };
}

const gate = (core): Scenario => ({
  preemptions: Infinity,
  threads: {
    worker({ words }) {
      const own = new core.Gate(words, 0);
      for (let visit = 0; visit < 2; visit++) {
        own.enter();
        words[GUARDED]++;
        own.leave();
      }
    },
    host({ words }, log) {
      const workers = new core.Gate(words, 0);
      for (let attempt = 0; attempt < 2; attempt++) {
        if (!workers.tryHold()) continue;
        words[GUARDED]++;
        log(workers.open());
      }
    },
  },
  check({ logs }, { words }) {
    assert(!logs.host.includes(true), 'the worker entered a held gate');
    assert.equal(words[GUARDED], 2 + logs.host.length);
  },
});

checkCore(
  {
    'one piece of work, two idle workers': parking(1, 'IDLE', 3),
    'two pieces of work, two idle workers': parking(2, 'IDLE', 3),
    'two pieces of work, two awaiting workers': parking(2, 'AWAITING', 2),
    'death while waking, searching or parked': dying,
    'a joiner hears of forks and results': joining,
    'the gate admits the worker or the host, never both': gate,
  },
  // biome-ignore format: a table
  [
    ['a park without a re-check', 'one piece of work, two idle workers', /Lost wake-up/,
      'sleep/sleep.ts', 'return !hasWork();', 'return true;'],
    ['a notification that leaves the word unchanged', 'one piece of work, two idle workers', /Lost wake-up/,
      'sleep/sleep.ts', 'word, rest, Rest.WOKEN)', 'word, rest, rest)'],
    ['a dead searcher that is still relied on', 'death while waking, searching or parked', /Lost wake-up/,
      'sleep/sleep.ts', 'this.stopSearching(dead);', ''],
    ['a recovery that does not repeat a notification', 'death while waking, searching or parked', /Lost wake-up/,
      'sleep/sleep.ts', 'Atomics.notify(this.#words, sleepWord(worker));', ''],
    ['a joiner that waits without a re-check', 'a joiner hears of forks and results', /Deadlock/,
      'sleep/sleep.ts', 'if (!canGoOn()) ', ''],
    ['a gate that is not tried again after a wait', 'the gate admits the worker or the host, never both', /Wrong outcome|Data race/,
      'gate.ts', 'while (Atomics.compareExchange', 'if (Atomics.compareExchange'],
  ],
);
