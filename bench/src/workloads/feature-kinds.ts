/** The kinds of use that `feature-list.ts` is made of, and their inputs. */
import { checksum, total } from '../kernels/arithmetic.js';
import type { Trial } from '../measure/measure.js';
import type { PiscinaCaller } from '../pools/peers.js';
import type { SkuaOptions, SkuaPool } from '../pools/skua.js';
import { trial } from './definition.js';
import { burst, copiesOf, inTurn } from './echo.js';

/** `count` uses on an input of `size`. A right run's answer is `count`. */
type Use<Pool> = (pool: Pool, count: number, size: number) => Trial;

export interface Feature {
  /** What is done, where `#` stands for the size. */
  readonly title: string;
  readonly small: readonly [count: number, size: number];
  readonly large: readonly [count: number, size: number];
  readonly options?: SkuaOptions;
  /** The uses are made on the workers, while the main thread waits. */
  readonly inTask?: boolean;
  readonly skua: Use<SkuaPool>;
  /** The same job on piscina, where it has one. */
  readonly piscina?: Use<PiscinaCaller>;
}

export const text = (length: number) => Buffer.alloc(length, 'work stealing ').toString();
export const numbers = (length: number) => Array.from({ length }, (_, index) => index);
export const records = (length: number) =>
  numbers(length).map((id) => ({ id, name: `bird ${id}`, at: { x: id / 2, y: -id }, tags: ['a', 'b'] }));

function echoes(count: number, value: unknown, call: (value: unknown) => Promise<unknown>): Trial {
  return trial({ run: () => burst(count, () => call(value)), answer: copiesOf(value) });
}

/** Calls that return their argument. */
export function echoOf(
  title: string,
  sizes: Pick<Feature, 'small' | 'large'>,
  make: (size: number) => unknown,
): Feature {
  return {
    ...sizes,
    title: `Calls with ${title}`,
    skua: (pool, count, size) => echoes(count, make(size), pool.tasks.echo),
    piscina: ({ call }, count, size) => echoes(count, make(size), (value) => call('echo', value)),
  };
}

/** Calls that return their argument and use some option. */
export function callWith(
  title: string,
  skua: (pool: SkuaPool, value: unknown) => Promise<unknown>,
  piscina?: (caller: PiscinaCaller, value: unknown) => Promise<unknown>,
): Feature {
  return {
    title: `${title}, on a string of # characters`,
    small: [200, 16],
    large: [50, 65_536],
    skua: (pool, count, size) => echoes(count, text(size), (value) => skua(pool, value)),
    piscina:
      piscina && ((caller, count, size) => echoes(count, text(size), (value) => piscina(caller, value))),
  };
}

export function poolWith(title: string, options: SkuaOptions): Feature {
  return { ...callWith(title, (pool, value) => pool.run('echo', [value])), options };
}

/** Calls that reject with a `RangeError` whose message is their argument. */
export function rejections(
  title: string,
  skua: Rejecter<SkuaPool>,
  piscina: Rejecter<PiscinaCaller>,
): Feature {
  return callWith(
    title,
    (pool, value) => skua(pool, value as string).then(() => undefined, messageOfRangeError),
    (caller, value) => piscina(caller, value as string).then(() => undefined, messageOfRangeError),
  );
}
type Rejecter<Pool> = (pool: Pool, message: string) => Promise<unknown>;

function messageOfRangeError(error: unknown): string | undefined {
  return error instanceof RangeError ? error.message : undefined;
}

export function transfers(
  count: number,
  bytes: number,
  send: (buffer: ArrayBuffer) => Promise<ArrayBuffer>,
): Trial {
  let buffers = numbers(count).map(() => new ArrayBuffer(bytes));
  return trial({
    async run() {
      buffers = await Promise.all(buffers.map(send));
    },
    answer: () => buffers.filter(({ byteLength }) => byteLength === bytes).length,
  });
}

/** Batches of `size` numbers, each of which must come back doubled. */
export function batches(
  title: string,
  map: (pool: SkuaPool, items: number[]) => Promise<number[]>,
  ordered = true,
): Feature {
  const digest = ordered ? checksum : total;
  return {
    title: `${title}, over # numbers`,
    small: [20, 10],
    large: [1, 20_000],
    skua(pool, count, size) {
      const items = numbers(size);
      const expected = digest(items.map((item) => item * 2));
      return trial({
        run: () => inTurn(count, () => map(pool, items)),
        answer: (results) => results.filter((result) => digest(result) === expected).length,
      });
    },
  };
}

export async function collect<Item>(source: AsyncIterable<Item>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of source) items.push(item);
  return items;
}

/** One call to a task that makes the uses itself. */
export function inTask(
  title: string,
  [small, large]: readonly [Feature['small'], Feature['large']],
  prepare: (tasks: SkuaPool['tasks'], size: number) => (count: number) => Promise<number>,
): Feature {
  return {
    title,
    small,
    large,
    inTask: true,
    skua(pool, count, size) {
      const call = prepare(pool.tasks, size);
      return { run: () => call(count) };
    },
  };
}

export function forkOf(
  title: string,
  large: Feature['large'],
  make: (size: number) => { length: number },
): Feature {
  return inTask(`Forks that carry ${title}`, [[2000, 4], large], (tasks, size) => {
    const value = make(size);
    return (count) => tasks.forkWith(count, value);
  });
}

type Repeated = 'forkSix' | 'forkFlat' | 'forkFailing' | 'forkAndCancel' | 'pollCancelled' | 'yieldOften';

export function repeated(title: string, task: Repeated, many: number): Feature {
  const sizes = [
    [10, 10],
    [many, many],
  ] as const;
  return inTask(`${title}, # in a call`, sizes, (tasks) => tasks[task]);
}

export function loopOf(
  title: string,
  task: 'forEachOf' | 'reduceOf' | 'mapOf' | 'findOf' | 'sortOf',
  length: number,
): Feature {
  const sizes = [
    [100, 100],
    [1, length],
  ] as const;
  return inTask(`${title} over # items`, sizes, (tasks, size) => (count) => tasks[task](count, size));
}
