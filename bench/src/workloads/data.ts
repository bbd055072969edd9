import { checksum, mix } from '../kernels/arithmetic.js';
import {
  circleStrips,
  collatzBlock,
  collatzSteps,
  mandelbrotRows,
  productRows,
  sumRange,
} from '../kernels/loops.js';
import { BACKENDS } from '../plan/contenders.js';
import type { SkuaPool } from '../pools/skua.js';
import { type Definition, LONG_WARM_MS, on, type Scope, stealingWarmMs, trial } from './definition.js';
import { callBatches, chunks, ranges } from './flat-split.js';

const lineup = ({ sweep, most, peers, thorough }: Scope) => [
  ...on(sweep, ...(thorough ? BACKENDS : ['sab'])),
  ...on(most, ...BACKENDS, ...peers),
];

function sharedNumbers(length: number, at: (index: number) => number): Float64Array {
  const values = new Float64Array(new SharedArrayBuffer(8 * length));
  for (let index = 0; index < length; index++) values[index] = at(index);
  return values;
}

const TIMING = { warmMs: LONG_WARM_MS, timeMs: 100 };

/** A loop of `ops` turns over shared inputs, which every contender runs with the same body. */
interface Loop<Args extends unknown[]>
  extends Pick<Definition, 'id' | 'title' | 'description' | 'ops' | 'unit'> {
  inputs(): Args;
  body(lo: number, hi: number, ...args: Args): unknown;
  onSkua(tasks: SkuaPool['tasks'], ...args: Args): Promise<unknown>;
  readonly peerTask: string;
  readonly peerCallsPerWorker: number;
  /** Where a loop writes, if it has no result. */
  output?(...args: Args): Uint8Array | Float64Array;
}

function loop<Args extends unknown[]>(spec: Loop<Args>): Definition {
  const { inputs, body, onSkua, peerTask, peerCallsPerWorker, output, ...described } = spec;
  const timed = (args: Args, run: () => unknown) => ({
    run,
    ...TIMING,
    reset: () => void output?.(...args).fill(0),
    // The last digits of a floating-point sum depend on how it was split.
    answer: (result: unknown) => (output ? checksum(output(...args)) : Number(result).toPrecision(11)),
  });
  return {
    ...described,
    lineup,
    sequential() {
      const args = inputs();
      return timed(args, () => body(0, spec.ops, ...args));
    },
    async pooled(stage) {
      const args = inputs();
      if (!stage.isPeer) {
        const { tasks } = await stage.skua();
        return { ...timed(args, () => onSkua(tasks, ...args)), warmMs: stealingWarmMs(stage) };
      }
      const caller = await stage.caller();
      const batches = ranges(spec.ops, peerCallsPerWorker * stage.threads).map((range) => [
        [...range, ...args],
      ]);
      return {
        ...timed(args, () => callBatches(caller, peerTask, batches)),
        settings: `${batches.length} equal ranges of the same shared arrays`,
      };
    },
  };
}

const IMAGE_SIDE = 320;
const MATRIX_SIDE = 200;
const SUMMED = 4_000_000;
const STRIPS = 6_000_000;
const STARTS = 25_000;
const BLOCKS = 500;
const SORTED = 10_000_000;

const matrix = (seed: number) => sharedNumbers(MATRIX_SIDE ** 2, (index) => mix(seed + index) % 16);
const blocks = () => Array.from({ length: BLOCKS }, (_, index) => index);
const collatzStarts = () => Array.from({ length: STARTS }, (_, index) => index + 1);

/** Sorts seeded numbers. The answer samples the result, or is the first place where it is out of order. */
function sorting(sort: (values: Float64Array) => unknown) {
  const values = sharedNumbers(SORTED, mix);
  const few = sharedNumbers(200_000, mix);
  const unsorted = few.slice();
  return {
    timeMs: 0,
    run: () => sort(values),
    warm() {
      few.set(unsorted);
      return sort(few);
    },
    answer() {
      for (let index = 1; index < SORTED; index++) {
        if (values[index - 1]! > values[index]!) return `out of order at ${index}`;
      }
      return checksum(values);
    },
  };
}

export const workloads: Definition[] = [
  loop({
    id: 'mandelbrot',
    title: 'Mandelbrot set',
    description: `parallelFor over the uneven rows of a ${IMAGE_SIDE} × ${IMAGE_SIDE} image.`,
    ops: IMAGE_SIDE,
    unit: 'row',
    inputs: (): [Uint8Array, number] => [new Uint8Array(new SharedArrayBuffer(IMAGE_SIDE ** 2)), IMAGE_SIDE],
    body: mandelbrotRows,
    onSkua: (tasks, ...args) => tasks.mandelbrot(...args),
    peerTask: 'mandelbrotBatch',
    peerCallsPerWorker: 8,
    output: (pixels) => pixels,
  }),
  loop({
    id: 'matmul',
    title: 'Matrix product',
    description: `parallelFor over the rows of the product of two ${MATRIX_SIDE} × ${MATRIX_SIDE} matrices.`,
    ops: MATRIX_SIDE,
    unit: 'row',
    inputs: (): [Float64Array, Float64Array, Float64Array, number] => [
      matrix(1),
      matrix(2),
      matrix(0),
      MATRIX_SIDE,
    ],
    body: productRows,
    onSkua: (tasks, ...args) => tasks.multiply(...args),
    peerTask: 'productBatch',
    peerCallsPerWorker: 1,
    output: (_left, _right, product) => product,
  }),
  loop({
    id: 'sum',
    title: 'Sum of an array',
    description:
      'parallelReduce over four million numbers, which is bound by memory rather than by computing.',
    ops: SUMMED,
    unit: 'number',
    inputs: (): [Float64Array] => [sharedNumbers(SUMMED, (index) => index & 1023)],
    body: sumRange,
    onSkua: (tasks, values) => tasks.sum(values),
    peerTask: 'sumBatch',
    peerCallsPerWorker: 1,
  }),
  loop({
    id: 'integrate',
    title: 'Numerical integration',
    description: 'parallelReduce over six million strips of a circle, a few nanoseconds each.',
    ops: STRIPS,
    unit: 'strip',
    inputs: (): [number] => [STRIPS],
    body: circleStrips,
    onSkua: (tasks, steps) => tasks.integrate(steps),
    peerTask: 'circleBatch',
    peerCallsPerWorker: 1,
  }),
  {
    id: 'collatz',
    title: 'Collatz lengths',
    description:
      'parallelMap over an array of uneven items, which is copied in, as its results are copied out.',
    ops: STARTS,
    unit: 'item',
    lineup,
    sequential() {
      const starts = collatzStarts();
      return trial({ run: () => starts.map(collatzSteps), answer: checksum, ...TIMING });
    },
    async pooled(stage) {
      const starts = collatzStarts();
      if (!stage.isPeer) {
        const { tasks } = await stage.skua();
        return trial({
          run: () => tasks.collatz(starts),
          answer: checksum,
          ...TIMING,
          warmMs: stealingWarmMs(stage),
        });
      }
      const { call } = await stage.caller();
      const calls = 2 * stage.threads;
      const send = (chunk: number[]) => call<number[]>('collatzChunk', chunk);
      return trial({
        run: async () => ([] as number[]).concat(...(await Promise.all(chunks(starts, calls).map(send)))),
        answer: checksum,
        ...TIMING,
        settings: `${calls} equal chunks`,
      });
    },
  },
  {
    id: 'collatz-blocks',
    title: 'Collatz lengths, in blocks',
    description: 'parallelMap over items of a hundred starts each, so that computing outweighs copying.',
    ops: BLOCKS,
    unit: 'item',
    lineup: ({ sweep }) => on(sweep, 'sab'),
    sequential: () => trial({ run: () => blocks().map(collatzBlock), answer: checksum, ...TIMING }),
    async pooled(stage) {
      const { tasks } = await stage.skua();
      return trial({ run: () => tasks.collatzBlocks(blocks()), answer: checksum, ...TIMING });
    },
  },
  {
    id: 'sort',
    title: 'Sorting',
    description: 'parallelSort of ten million Float64 values, against TypedArray.prototype.sort.',
    ops: SORTED,
    unit: 'number',
    lineup: ({ most }) => on(most, 'sab'),
    sequential: () => sorting((values) => values.sort()),
    pooled: async (stage) => sorting((await stage.skua()).tasks.sort),
  },
];
