import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { checksum, mix, roundsFor, total } from '../kernels/arithmetic.js';
import { letCompilerFinish } from '../measure/warm-up.js';
import { BACKENDS } from '../plan/contenders.js';
import { type Chore, doChores } from '../tasks/calls.js';
import { type Definition, FEW_PROCESSES, on, trial, withBusyMain } from './definition.js';
import { burst, sharedView } from './echo.js';
import { chunks } from './flat-split.js';

const MAPPED = 1_000_000;
const BURST = 1000;
const CHORES = 2048;
const FLOOD = 20_000;

const sumOfDoubles = (count: number) => String(count * (count - 1));

/** Items of 1 µs, among which a few of 100 µs, 1 ms, 10 ms and one of 100 ms are placed by a seeded hash. */
function unevenChores(): Chore[] {
  const nanoseconds = new Array<number>(CHORES).fill(1000);
  const long = [1e8, ...Array(6).fill(1e7), ...Array(40).fill(1e6), ...Array(200).fill(1e5)];
  for (let rank = long.length - 1; rank >= 0; rank--) nanoseconds[mix(rank + 1) % CHORES] = long[rank];
  return nanoseconds.map((cost, index) => ({ index, rounds: roundsFor(cost) }));
}

function overUnevenChores(map: (chores: Chore[]) => number[] | Promise<number[]>) {
  const chores = unevenChores();
  const short = chores.filter(({ rounds }) => rounds < roundsFor(1e6));
  return trial({ run: () => map(chores), warm: () => map(short), answer: checksum });
}

const UNEVEN = { ops: CHORES, unit: 'item', answer: '1877529727' };

function chunkedOnPiscina(chunk: number): Definition {
  return {
    ...UNEVEN,
    id: `map-uneven-chunk-${chunk}`,
    title: `Uneven items in chunks of ${chunk}`,
    description: 'The same uneven items on a pool whose user must pick a chunk size.',
    params: { chunk },
    lineup: ({ most }) => on(most, 'piscina'),
    async pooled(stage) {
      const { call } = await stage.caller();
      const send = (chores: Chore[]) => call<number[]>('doChores', chores);
      return overUnevenChores(async (chores) =>
        (await Promise.all(chunks(chores, Math.ceil(chores.length / chunk)).map(send))).flat(),
      );
    },
  };
}

function streamed(id: string, records: number, inThorough: boolean): Definition {
  function* source() {
    for (let id = 0; id < records; id++) yield { id, name: 'record' };
  }
  return {
    id,
    title: `Streaming ${records / 1e6} million records`,
    description: 'mapStream feeds a consumer that keeps pausing. Memory should be the same late as early.',
    ops: records,
    unit: 'record',
    answer: String(records),
    alone: true,
    mostProcesses: () => FEW_PROCESSES,
    lineup: ({ most, thorough }) => (thorough === inThorough ? on(most, 'sab') : []),
    busyThreads: withBusyMain,
    async pooled(stage) {
      const pool = await stage.skua();
      const peaks = [0, 0, 0, 0];
      return {
        warmMs: 0,
        timeMs: 0,
        async run() {
          let inOrder = 0;
          for await (const { id } of pool.mapStream('scoreRecord', source())) {
            if (id === inOrder) inOrder++;
            if (id % 25_000 !== 0) continue;
            await sleep(1);
            const quarter = Math.floor((4 * id) / records);
            peaks[quarter] = Math.max(peaks[quarter]!, process.memoryUsage.rss());
          }
          return inOrder;
        },
        metrics: () => ({ rssEarlyBytes: peaks[1]!, rssLateBytes: peaks[3]! }),
      };
    },
  };
}

export const workloads: Definition[] = [
  {
    id: 'run-numbers',
    title: 'Numbers, a call each',
    description: `The task of the next workload, through pool.run in bursts of ${BURST}.`,
    ops: BURST,
    unit: 'item',
    answer: sumOfDoubles(BURST),
    lineup: ({ most }) => on(most, ...BACKENDS),
    busyThreads: withBusyMain,
    async pooled(stage) {
      const pool = await stage.skua();
      return trial({
        run: () => burst(BURST, (index) => pool.run('double', [index])),
        answer: total,
        warmMs: 100,
      });
    },
  },
  {
    id: 'map-numbers',
    title: 'Numbers through map',
    description: 'pool.map doubles a million numbers.',
    ops: MAPPED,
    unit: 'item',
    answer: sumOfDoubles(MAPPED),
    lineup: ({ most }) => on(most, ...BACKENDS),
    busyThreads: withBusyMain,
    async pooled(stage) {
      const pool = await stage.skua();
      const numbers = Array.from({ length: MAPPED }, (_, index) => index);
      return trial({ run: () => pool.map('double', numbers), answer: total });
    },
  },
  {
    ...UNEVEN,
    id: 'map-uneven',
    title: 'Uneven items through map',
    description: 'pool.map over items of about 1 µs to 100 ms, with no chunk size to pick.',
    lineup: ({ most }) => on(most, 'sab'),
    sequential: () => overUnevenChores(doChores),
    async pooled(stage) {
      const pool = await stage.skua();
      return overUnevenChores((chores) => pool.map('doChore', chores));
    },
  },
  ...[1, 16, 256].map(chunkedOnPiscina),
  {
    id: 'flood',
    title: 'A flood of results',
    description: `How long the main event loop stalls while ${FLOOD} results arrive as fast as they can.`,
    ops: FLOOD,
    unit: 'call',
    answer: sumOfDoubles(FLOOD),
    lineup: ({ most }) => on(most, ...BACKENDS, 'piscina'),
    busyThreads: withBusyMain,
    async pooled(stage) {
      const { call } = await stage.caller();
      const worst = { maxStallMs: 0, p99StallMs: 0 };
      /** The workers are blocked until the calls are made and V8 has finished collecting after that. */
      const flood = async (calls: number) => {
        const released = sharedView(4);
        const blockers = burst(stage.threads, () => call('blockUntil', released));
        let sum = 0;
        const done = burst(calls, async (index) => {
          const doubled = await call<number>('double', index);
          sum += doubled;
        });
        await letCompilerFinish();
        // One that was enabled again would count the time since it was disabled as a stall.
        const stalls = monitorEventLoopDelay({ resolution: 1 });
        stalls.enable();
        await sleep(2);
        Atomics.store(released, 0, 1);
        Atomics.notify(released, 0);
        await Promise.all([blockers, done]);
        await sleep(2);
        stalls.disable();
        worst.maxStallMs = Math.max(worst.maxStallMs, stalls.max / 1e6);
        worst.p99StallMs = Math.max(worst.p99StallMs, stalls.percentile(99) / 1e6);
        return sum;
      };
      return {
        run: () => flood(FLOOD),
        warm: () => flood(BURST),
        start: () => Object.assign(worst, { maxStallMs: 0, p99StallMs: 0 }),
        metrics: () => worst,
      };
    },
  },
  streamed('stream-memory', 10_000_000, true),
  streamed('stream-memory-short', 1_000_000, false),
];
