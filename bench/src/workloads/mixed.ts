import { checksum, churnRange, roundsFor } from '../kernels/arithmetic.js';
import { Latencies, sendEachMillisecond } from '../measure/latency.js';
import { BACKENDS } from '../plan/contenders.js';
import { waitThenChore } from '../tasks/calls.js';
import { type Definition, on, type Scope, trial } from './definition.js';
import { burst } from './echo.js';

const REQUESTS = 256;
const CONCURRENCY = 32;
const SHORT_CALLS = 150;
const SHORT_ROUNDS = roundsFor(10_000);
const LONG_EVERY = 15;
const LONG_ROUNDS = roundsFor(10_000_000);

const lineup = ({ most, peers }: Scope) => on(most, ...BACKENDS, ...peers);
const request = (index: number) => ({ index, waitMs: 1, rounds: roundsFor(100_000) });

export const workloads: Definition[] = [
  {
    id: 'io-then-compute',
    title: 'Await, then compute',
    description: `Each call awaits a 1 ms timer, then computes for about 0.1 ms. A worker takes up to ${CONCURRENCY} at once, if its pool allows that.`,
    ops: REQUESTS,
    unit: 'call',
    lineup,
    sequential: () =>
      trial({ run: () => burst(REQUESTS, (index) => waitThenChore(request(index))), answer: checksum }),
    async pooled(stage) {
      const { call } = await stage.caller({ concurrency: CONCURRENCY });
      const send = (calls: number) => burst(calls, (index) => call<number>('waitThenChore', request(index)));
      return trial({ run: () => send(REQUESTS), warm: () => send(CONCURRENCY), answer: checksum });
    },
  },
  {
    id: 'short-beside-long',
    title: 'Short calls beside long ones',
    description: `The latency of a 10 µs call each millisecond, while a 10 ms call arrives every ${LONG_EVERY} ms.`,
    ops: SHORT_CALLS,
    unit: 'call',
    answer: String(churnRange(0, SHORT_CALLS, SHORT_ROUNDS)),
    lineup,
    busyThreads: (threads) => Math.min(threads, 2),
    async pooled(stage) {
      const { call } = await stage.caller();
      const latencies = new Latencies();
      const send = async (calls: number) => {
        const long: Promise<unknown>[] = [];
        const sum = await sendEachMillisecond(calls, latencies, (index) => {
          if (index % LONG_EVERY === 0) long.push(call('doChore', { index, rounds: LONG_ROUNDS }));
          return call('doChore', { index, rounds: SHORT_ROUNDS });
        });
        await Promise.all(long);
        return sum | 0;
      };
      const { start, metrics } = latencies;
      return { run: () => send(SHORT_CALLS), warm: () => send(LONG_EVERY), start, metrics };
    },
  },
];
