import { describe, expect, test } from 'vitest';
import { type Edit, explore, verify } from './checker/index.js';
import { loadBackend, type Script, scenarioOf } from './queue-scenarios.js';

const ALL = Infinity;

// biome-ignore format: a table
const SAB: Record<string, Script> = {
  'deque, the last item': { preemptions: ALL, capacity: 2, before: 'fork', workers: ['pop', 'steal', 'steal'] },
  'deque, the last two items': { preemptions: ALL, capacity: 2, before: 'fork fork', workers: ['pop pop', 'steal', 'steal'] },
  'deque, a full ring that wraps': { preemptions: ALL, capacity: 2, before: 'fork fork', workers: ['fork fork pop fork', 'steal steal'] },
  'deque, emptied and refilled': { preemptions: ALL, capacity: 2, workers: ['fork fork pop pop fork', 'steal isEmpty steal'] },
  'ring, two pushers': { preemptions: 3, capacity: 4, workers: ['inject', 'take laneIsEmpty take'], host: 'inject inject' },
  'ring, two takers': { preemptions: 4, capacity: 2, before: 'inject', workers: ['take take', 'take'], host: 'inject inject' },
  'ring, full and wrapping': { preemptions: ALL, capacity: 2, before: 'inject inject', workers: ['take inject take'], host: 'inject take inject' },
  'fifo, single steals': { preemptions: ALL, capacity: 2, before: 'spawn', workers: ['spawn takeSpawn spawn spawn', 'stealHalf isEmpty stealHalf'] },
  'steal-half, against the owner': { preemptions: ALL, capacity: 4, batches: true, before: 'spawn spawn spawn spawn', workers: ['takeSpawn takeSpawn spawn spawn', 'stealHalf takeSpawn'] },
  'steal-half, two thieves': { preemptions: 4, capacity: 4, batches: true, before: 'spawn spawn spawn spawn', workers: ['takeSpawn spawn', 'stealHalf', 'stealHalf'] },
  'death of an owner': { preemptions: 2, capacity: 2, mortal: 0, before: 'fork', workers: ['fork pop pop', 'steal steal'], replacement: 'fork' },
  'death of a spawner': { preemptions: 3, capacity: 4, mortal: 0, batches: true, before: 'spawn spawn', workers: ['spawn takeSpawn', 'stealHalf'] },
  'death of a thief': { preemptions: 4, capacity: 4, mortal: 1, batches: true, before: 'fork spawn spawn spawn', workers: ['pop takeSpawn', 'steal stealHalf takeSpawn spawn'] },
  'death of a pusher': { preemptions: ALL, capacity: 4, mortal: 0, workers: ['inject', 'inject take'] },
  'death of a pusher, with a taker behind it': { preemptions: 3, capacity: 2, mortal: 0, workers: ['inject', 'take take'], host: 'inject' },
  'death of a taker': { preemptions: ALL, capacity: 2, mortal: 0, before: 'inject inject', workers: ['take', 'take inject'] },
};

// biome-ignore format: a table
const MUTEX: Record<string, Script> = {
  'three contenders': { preemptions: 3, capacity: 2, before: 'fork', workers: ['pop', 'steal', 'isEmpty'] },
  'full lists that wrap': { preemptions: 3, capacity: 2, before: 'inject inject fork fork', workers: ['take fork', 'steal'], host: 'inject' },
  'steal-half': { preemptions: ALL, capacity: 4, batches: true, before: 'spawn spawn spawn', workers: ['takeSpawn spawn', 'stealHalf takeSpawn'] },
  'death with two others waiting': { preemptions: 2, capacity: 2, mortal: 0, before: 'fork', workers: ['pop', 'steal', 'steal'] },
  'death in each operation': { preemptions: 1, capacity: 2, mortal: 0, workers: ['fork pop spawn takeSpawn inject take', 'steal'], replacement: 'fork' },
  'death in steal-half': { preemptions: 3, capacity: 4, mortal: 1, batches: true, before: 'spawn spawn spawn', workers: ['takeSpawn', 'stealHalf'] },
};

/** A name, the script that exposes it, what the checker must say, and the edit to the shipped source. */
type Bug = [string, string, RegExp, ...Edit];

// biome-ignore format: a table
const SAB_BUGS: Bug[] = [
  ['a pop without the last-item CAS', 'deque, the last item', /came out twice/, 'sab/src/deque.ts',
    'Atomics.compareExchange(words, this.headWord, last, tail) === last', '(Atomics.store(words, this.headWord, tail), true)'],
  ['a slot cleared before the race is decided', 'deque, the last item', /were lost|Data race/, 'sab/src/deque.ts',
    'const alone =', 'words[this.slots + (last & this.mask)] = NONE; const alone ='],
  ['a push that overwrites a full deque', 'deque, a full ring that wraps', /Wrong outcome/, 'sab/src/end.ts',
    '> mask) return false;', '> mask + 1) return false;'],
  ['a pop that reads the head before it lowers the tail', 'deque, the last two items', /Wrong outcome/, 'sab/src/deque.ts',
    'Atomics.store(words, this.tailWord, last);\n      this.head = Atomics.load(words, this.headWord);',
    'this.head = Atomics.load(words, this.headWord); Atomics.store(words, this.tailWord, last);'],
  ['a tail published by a plain store', 'deque, emptied and refilled', /Data race/, 'sab/src/end.ts',
    'Atomics.store(words, this.tailWord, next)', 'words[this.tailWord] = next'],
  ['positions compared without wrapping', 'deque, a full ring that wraps', /Wrong outcome/, 'sab/src/deque.ts',
    '((Atomics.load(words, this.tailWord) - head) | 0) <= 0', 'Atomics.load(words, this.tailWord) <= head'],
  ['a push that overwrites a full ring', 'ring, full and wrapping', /Wrong outcome/, 'sab/src/ring.ts',
    'this.mask + 1 - tail', 'this.mask + 2 - tail'],
  ['a take that ignores the lap', 'ring, two takers', /Wrong outcome/, 'sab/src/ring.ts',
    'if (sequence === (head | mask))', 'if (sequence !== 0 && head !== Atomics.load(words, this.tailWord))'],
  ['a take that gives up behind a slow pusher', 'ring, two pushers', /not linearizable/, 'sab/src/ring.ts',
    '((this.tail - head) | 0) <= 1', 'true'],
  ['a batch claimed without a CAS', 'steal-half, two thieves', /came out twice/, 'sab/src/fifo.ts',
    'Atomics.compareExchange(words, headWord, head, end)', '(Atomics.store(words, headWord, end), head)'],
  ['a batch that keeps what the owner took meanwhile', 'steal-half, against the owner', /came out twice/, 'sab/src/fifo.ts',
    'return batch[gone]!', 'return batch[0]!'],
  ['a recovery that leaves the last position open', 'death of an owner', /Wrong outcome|Data race/, 'sab/src/deque.ts',
    'Atomics.load(words, head)) | 0) > 0) return;', 'Atomics.load(words, head)) | 0) >= 0) return;'],
  ["a recovery that fills a live pusher's slot", 'death of a pusher', /Wrong outcome|Data race/, 'sab/src/ring.ts',
    'const word of claimWords', 'const word of []'],
];

// biome-ignore format: a table
const MUTEX_BUGS: Bug[] = [
  ['a release that wakes nobody', 'three contenders', /Deadlock/, 'mutex/src/lock.ts',
    '& SLEEPERS) Atomics.notify(words, this.#word, 1)', '& SLEEPERS)'],
  ['a woken thread that forgets the other sleepers', 'three contenders', /Deadlock/, 'mutex/src/lock.ts',
    'this.#signature | SLEEPERS', 'this.#signature'],
  ['a lock taken by a load and a store', 'three contenders', /Wrong outcome|Data race/, 'mutex/src/lock.ts',
    'if (Atomics.compareExchange(words, word, FREE, this.#signature) === FREE) return true;',
    'Atomics.store(words, word, this.#signature); return true;'],
  ['a recovery that wakes nobody', 'death with two others waiting', /Deadlock/, 'mutex/src/lock.ts',
    'Atomics.notify(this.#words, this.#word);', ''],
  ["a recovery that frees a live holder's lock", 'death with two others waiting', /Wrong outcome|Data race|Deadlock/, 'mutex/src/lock.ts',
    '(state & ~SLEEPERS) === signature(dead)', 'state !== FREE'],
];

describe.each([
  ['sab', SAB, SAB_BUGS],
  ['mutex', MUTEX, MUTEX_BUGS],
])('%s', async (backend, scripts, bugs) => {
  const source = await loadBackend(backend);

  test.each(Object.entries(scripts))('%s', (_, script) => verify(scenarioOf(source, script)));

  test.each(bugs)('catches %s', async (_, script, complaint, ...edit) => {
    const scenario = scenarioOf(await loadBackend(backend, [edit]), scripts[script]);
    expect(() => explore(scenario)).toThrow(complaint);
  });
});
