import { setTimeout as sleep } from 'node:timers/promises';
import { Latencies, sendEachMillisecond } from '../measure/latency.js';
import { BACKENDS } from '../plan/contenders.js';
import type { Caller } from '../pools/caller.js';
import { importBackend } from '../pools/skua.js';
import { type Definition, on, type Scope } from './definition.js';
import { burst } from './echo.js';

const IDLE_MS = 200;
const TRICKLE_CALLS = 500;
/** Until then V8 is compiling the timers that pace the calls, which takes a fifth of the CPU time. */
const TRICKLE_WARM_MS = 2500;
/** Long enough for workers to finish starting, and for the compiler's background threads to rest. */
const SETTLE_MS = 60;
const SMALL_MODULE = new URL('../tasks/calls.js', import.meta.url);

const lineup = ({ most, peers }: Scope) => on(most, ...BACKENDS, ...peers);

function cpuRate({ cpuMs, wallMs }: { cpuMs: number; wallMs: number }) {
  return { cpuMsPerSecond: (1000 * cpuMs) / wallMs };
}

/** V8 optimises the code that parks and wakes only after thousands of calls, so these come closer together. */
async function warmWaking(call: Caller['call']): Promise<void> {
  for (let index = 0; index < 3000; index++) {
    await call('double', index);
    for (const until = performance.now() + 0.25; performance.now() < until; );
  }
}

export const workloads: Definition[] = [
  {
    id: 'startup',
    title: 'Start-up to the first result',
    description:
      'Imports the library, starts its workers on a small module and makes one call, all from cold.',
    ops: 1,
    unit: 'start',
    answer: '42',
    lineup,
    alone: true,
    repeats: 4,
    async pooled(stage) {
      let withoutWorkers = 0;
      const open = () => stage.caller({ module: SMALL_MODULE });
      return {
        warmMs: 0,
        timeMs: 0,
        async run() {
          await (stage.isPeer ? import(stage.contender) : importBackend(stage.contender));
          withoutWorkers = process.memoryUsage.rss();
          return (await open()).call('double', 21);
        },
        async metrics() {
          const { call } = await open();
          await burst(4 * stage.threads, () => call('double', 21));
          await sleep(SETTLE_MS);
          return { rssPerWorkerBytes: (process.memoryUsage.rss() - withoutWorkers) / stage.threads };
        },
      };
    },
  },
  {
    id: 'idle',
    title: 'An idle pool',
    description: 'The CPU time of a process whose pool has finished its calls.',
    ops: 1,
    unit: 'wait',
    answer: '42',
    lineup,
    busyThreads: () => 0,
    async pooled(stage) {
      const { call } = await stage.caller({ module: SMALL_MODULE });
      const [result] = await burst(4 * stage.threads, () => call('double', 21));
      await sleep(SETTLE_MS);
      return { warmMs: 0, timeMs: 0, run: () => sleep(IDLE_MS, result), metrics: cpuRate };
    },
  },
  {
    id: 'trickle',
    title: 'One small call each millisecond',
    description: 'The CPU time that a light, steady load costs, and its latency from when each call was due.',
    ops: TRICKLE_CALLS,
    unit: 'call',
    answer: String(TRICKLE_CALLS * (TRICKLE_CALLS - 1)),
    lineup,
    busyThreads: () => 1,
    async pooled(stage) {
      const { call } = await stage.caller({ module: SMALL_MODULE });
      const latencies = new Latencies();
      const send = (count: number) => sendEachMillisecond(count, latencies, (index) => call('double', index));
      await stage.prime(call);
      await warmWaking(call);
      return {
        timeMs: 0,
        warmMs: TRICKLE_WARM_MS,
        warm: () => send(100),
        run: () => send(TRICKLE_CALLS),
        start: latencies.start,
        metrics: (mean) => ({ ...cpuRate(mean), ...latencies.metrics() }),
      };
    },
  },
];
