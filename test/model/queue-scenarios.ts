/** Turns short scripts of queue operations into scenarios, for any backend written on an `Int32Array`. */
import assert from 'node:assert/strict';
import { drain } from '../conformance/drain.js';
import { type Edit, isLinearizable, loadSource, type Scenario } from './checker/index.js';

/** Spin counts change only how often a thread looks again, so the model shortens them. */
const SHORT_SPINS: Record<string, Edit[]> = {
  sab: [
    ['sab/src/ring.ts', 'SPINNING_TRIES = 4', 'SPINNING_TRIES = 0'],
    ['sab/src/ring.ts', 'PATIENCE = 1000', 'PATIENCE = 8'],
  ],
  mutex: [['mutex/src/lock.ts', 'SPINS = 40', 'SPINS = 1']],
};

export function loadBackend(name: string, bugs: Edit[] = []) {
  const files = ['host', 'worker'].map((file) => `${name}/src/${file}.ts`);
  return loadSource(files, [...SHORT_SPINS[name], ...bugs]);
}

const WORKERS = 3;
const put = (list: number[], id: number, capacity: number) => list.length < capacity && list.push(id) > 0;

/** Each operation as a worker performs it, and as it acts on plain arrays. Thieves steal from worker 0. */
const OPERATIONS = {
  inject: [(q, id) => q.injector.push(0, id), (s, id, capacity) => put(s.lane, id, capacity)],
  take: [(q) => q.injector.take(1), (s) => s.lane.shift() ?? 0],
  fork: [(q, id) => q.owner.pushFork(id), (s, id, capacity) => put(s.forks, id, capacity)],
  pop: [(q) => q.owner.popFork(), (s) => s.forks.pop() ?? 0],
  steal: [(q) => q.thief.stealFork(0), (s) => s.forks.shift() ?? 0],
  spawn: [(q, id) => q.owner.pushSpawn(id), (s, id, capacity) => put(s.spawns, id, capacity)],
  takeSpawn: [(q) => q.owner.takeSpawn(), (s) => s.spawns.shift() ?? 0],
  stealHalf: [(q) => q.thief.stealSpawns(0), (s) => s.spawns.shift() ?? 0],
  isEmpty: [(q) => q.thief.isEmpty(0), (s) => s.forks.length + s.spawns.length === 0],
  laneIsEmpty: [(q) => q.injector.isEmpty(1), (s) => s.lane.length === 0],
};
const PUSHES = ['inject', 'fork', 'spawn'];

/** A pusher writes here, plainly, and the receiver reads it, so a queue that does not order the two is a race. */
const PAYLOADS = 10_000;

export interface Script {
  readonly preemptions: number;
  readonly capacity: number;
  /** Worker 0's operations before the threads start. */
  readonly before?: string;
  /** The operations of workers 0, 1 and 2, separated by spaces. */
  readonly workers: readonly string[];
  /** The host's operations. With a mortal worker, they come between its end and the recovery. */
  readonly host?: string;
  /** This worker may die at any step. The host then recovers, and a replacement performs `replacement`. */
  readonly mortal?: number;
  readonly replacement?: string;
  /** Set where a batch moves: that takes two steps, one per queue, and has no single instant. */
  readonly batches?: boolean;
}

const parse = (script = '') => script.split(' ').filter(Boolean);

function perform(script: string | undefined, firstId: number, queues, { words, timed }, log) {
  for (const [index, name] of parse(script).entries()) {
    const id = firstId + index;
    if (PUSHES.includes(name)) words[PAYLOADS + id] = id;
    log({ name, id, begun: true });
    const result = timed(() => OPERATIONS[name][0](queues, id));
    log({ name, id, ...result });
    if (typeof result.value === 'number' && result.value !== 0)
      assert.equal(words[PAYLOADS + result.value], result.value);
  }
}

/** Empties every queue, then shows that each still works to its full capacity. */
function leftovers(workers, capacity: number) {
  const each = workers.map(({ injector, owner }) => ({
    lane: drain(() => injector.take(1)),
    forks: drain(() => owner.popFork()).reverse(),
    spawns: drain(() => owner.takeSpawn()),
  }));
  for (const [push, take] of [
    ['inject', 'take'],
    ['fork', 'steal'],
    ['spawn', 'takeSpawn'],
  ]) {
    const ids = Array.from({ length: capacity + 1 }, (_, index) => index + 1);
    const accepted = ids.filter((id) => OPERATIONS[push][0](workers[0], id));
    assert.deepEqual(
      [accepted, drain(() => OPERATIONS[take][0](workers[0]))],
      Array(2).fill(ids.slice(0, -1)),
    );
  }
  return each;
}

function checkExactlyOnce(entries, left: number[], capacity: number) {
  const finished = entries.filter((entry) => !entry.begun);
  const interrupted = entries.find(({ id, begun }) => begun && !finished.some((entry) => entry.id === id));
  const pushed = finished.filter(({ name, value }) => PUSHES.includes(name) && value).map(({ id }) => id);
  const received = [
    ...finished.map(({ value }) => value).filter((value) => value !== true && value),
    ...left,
  ];
  assert.equal(new Set(received).size, received.length, `an id came out twice: ${received}`);
  assert(
    received.every((id) => pushed.includes(id) || id === interrupted?.id),
    `an id was made up: ${received}`,
  );
  const lost = pushed.filter((id) => !received.includes(id));
  const moving =
    !interrupted || PUSHES.includes(interrupted.name)
      ? 0
      : interrupted.name === 'stealHalf'
        ? capacity / 2
        : 1;
  assert(lost.length <= moving, `ids were lost: ${lost}`);
}

function checkLinearizable(entries, left, capacity: number) {
  const operations = entries
    // An `isEmpty` of false promises nothing: a push may be under way.
    .filter(({ begun, name, value }) => !begun && (value !== false || PUSHES.includes(name)))
    .map((entry) => ({
      ...entry,
      expected: (state) => OPERATIONS[entry.name][1](state, entry.id, capacity),
    }));
  const copy = ({ lane, forks, spawns }) => ({ lane: [...lane], forks: [...forks], spawns: [...spawns] });
  const accept = (state) => JSON.stringify(state) === JSON.stringify(left);
  assert(
    isLinearizable(operations, { lane: [], forks: [], spawns: [] }, { copy, accept }),
    'not linearizable',
  );
}

/** Every position starts just below 2³¹, and wraps during the script. */
export function scenarioOf(source, script: Script): Scenario {
  const { capacity, mortal } = script;
  const shape = {
    workers: WORKERS,
    lanes: 1,
    laneCapacity: capacity,
    dequeCapacity: capacity,
    fifoCapacity: capacity,
  };
  const sharing = ({ words }) => ({ words, shape, padding: false, backoff: false, stealHalf: true });
  const attach = (memory, worker: number) => source.attach(sharing(memory), worker);
  const threads: Scenario['threads'] = {};
  for (const [worker, operations] of script.workers.entries()) {
    threads[`worker ${worker}`] = (memory, log) =>
      perform(
        operations,
        10 * (worker + 1),
        memory.beforehand(() => attach(memory, worker)),
        memory,
        log,
      );
  }
  const hostOn = (memory) => memory.beforehand(() => source.hostQueues(sharing(memory)));
  if (script.host || mortal !== undefined) {
    threads.host = (memory, log) => {
      const host = hostOn(memory);
      perform(script.host, 40, host, memory, log);
      if (mortal !== undefined) assert(host.recover(mortal));
      if (script.replacement) perform(script.replacement, 50, attach(memory, mortal), memory, log);
    };
  }
  const earlier = [];
  return {
    preemptions: script.preemptions,
    threads,
    ...(mortal !== undefined && { mortal: `worker ${mortal}`, after: { host: `worker ${mortal}` } }),
    setup(memory) {
      source.startAt(sharing(memory), 2 ** 31 - 2);
      perform(script.before, 1, attach(memory, 0), memory, (entry) => earlier.push(entry));
    },
    check({ logs, died }, memory) {
      const entries = [...earlier, ...Object.values(logs).flat()];
      const left = leftovers(
        script.workers.map((_, worker) => attach(memory, worker)),
        capacity,
      );
      checkExactlyOnce(entries, left.flatMap(Object.values).flat(), capacity);
      if (!died && !script.batches) checkLinearizable(entries, left[0], capacity);
    },
  };
}
