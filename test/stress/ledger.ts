import { type PoolOptions, sharedArray } from '@skua/core';

const TASKS = new URL('./tasks.mjs', import.meta.url);

const ids = (first: number, size: number) => Array.from({ length: size }, (_, i) => first + i);
const total = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);
const call = (name: string) => (pool, first: number, size: number) => pool.run(name, [first, size]);
const map = (name: string) => (pool, first: number, size: number) =>
  pool.map(name, ids(first, size)).then(total);
const withParcel = (name: string) => async (pool, first: number, size: number) =>
  (await pool.run(name, [first, { cell: sharedArray(Int32Array, [size]) }])).cell[0];

/** The ways to run `size` tasks, each of which signs one entry from `first` on. They resolve to `size`. */
export const shapes = {
  forkTree: call('forkTree'),
  forkLoop: call('forkLoop'),
  spawnTree: call('spawnTree'),
  spawnLoop: call('spawnLoop'),
  forkParcels: withParcel('forkParcels'),
  spawnParcels: withParcel('spawnParcels'),
  map: map('leaf'),
  slowMap: map('slowLeaf'),
  calls(pool, first: number, size: number) {
    const options = (id: number) => [
      {},
      { priority: 'high' },
      { priority: 'low' },
      { worker: id % pool.threads },
    ];
    return Promise.all(ids(first, size).map((id) => pool.run('leaf', [id], options(id >> 2)[id & 3]))).then(
      total,
    );
  },
  async generator(pool, first: number, size: number) {
    let count = 0;
    for await (const one of pool.iterate('leaves', [first, size])) count += one;
    return count;
  },
};

export type Shape = keyof typeof shapes;
export type Mix = [shape: Shape, size: number, times: number][];

/** A shared table in which every task signs an entry of its own. Pass `entries` in the `workerData`. */
export class Ledger {
  readonly entries: Uint16Array;
  #used = 0;

  constructor(capacity: number) {
    this.entries = sharedArray(Uint16Array, capacity);
  }

  /** Starts `size` tasks on fresh entries. */
  start(pool, shape: Shape, size: number): { entries: Uint16Array; done: Promise<number> } {
    const first = this.#used;
    this.#used += size;
    if (this.#used > this.entries.length) throw new RangeError('The ledger is too small.');
    return { entries: this.entries.subarray(first, this.#used), done: shapes[shape](pool, first, size) };
  }

  /** Runs the whole mix at once, checks that each task ran exactly once, and says how many did. */
  async run(pool, mix: Mix): Promise<number> {
    const jobs = mix.flatMap(([shape, size, times]) =>
      Array.from({ length: times }, async () => {
        const { entries, done } = this.start(pool, shape, size);
        checkComplete(shape, entries, await done);
        return size;
      }),
    );
    const count = total(await Promise.all(jobs));
    this.clear();
    return count;
  }

  /** Checks that no task ran twice, however late, and starts again. */
  clear(): void {
    const { entries } = this;
    for (let id = 0; id < this.#used; id++) {
      if (runsOf(entries[id]) > 1) throw new Error(`Task ${id} ran ${runsOf(entries[id])} times.`);
    }
    entries.fill(0, 0, this.#used);
    this.#used = 0;
  }
}

export const runsOf = (entry: number) => entry & 255;
export const workerOf = (entry: number) => entry >> 8;

export function checkComplete(shape: Shape, entries: Uint16Array, result: number): void {
  if (result !== entries.length) throw new Error(`A ${shape} of ${entries.length} tasks gave ${result}.`);
  for (let i = 0; i < entries.length; i++) {
    if (runsOf(entries[i]) !== 1) throw new Error(`Task ${i} of a ${shape} ran ${runsOf(entries[i])} times.`);
  }
}

export const sizeOf = (mix: Mix) => total(mix.map(([, size, times]) => size * times));

/** A pool on the counting tasks, and a ledger with room for the mix. */
export async function openCounted(open, mix: Mix, options: PoolOptions = {}) {
  const ledger = new Ledger(sizeOf(mix));
  return { ledger, pool: await open(TASKS, { ...options, workerData: { entries: ledger.entries } }) };
}

/** Every route that a task can take. The loops of spawns overflow a worker's FIFO. */
export const EVERY_ROUTE: Mix = [
  ['calls', 2000, 2],
  ['forkTree', 80_000, 4],
  ['spawnTree', 3000, 2],
  ['forkLoop', 3000, 1],
  ['spawnLoop', 2000, 2],
  ['map', 20_000, 1],
  ['forkParcels', 30, 1],
  ['spawnParcels', 30, 1],
  ['slowMap', 40, 1],
  ['generator', 200, 2],
];

export const shrunk = (mix: Mix, divisor: number): Mix =>
  mix.map(([shape, size, times]) => [shape, Math.max(30, Math.floor(size / divisor)), times]);

export const THREAD_COUNTS = [1, 2, 3, 8, 32];
