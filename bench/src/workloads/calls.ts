import { Latencies } from '../measure/latency.js';
import { BACKENDS, PEERS } from '../plan/contenders.js';
import { type Definition, on, trial, withBusyMain } from './definition.js';
import { burst, copiesOf, inTurn, patternedBytes, sharedView } from './echo.js';

interface Payload {
  readonly name: string;
  readonly title: string;
  make(): unknown;
  readonly calls?: number;
}

const PAYLOADS: Payload[] = [
  { name: 'number', title: 'a number', make: () => 42 },
  {
    name: 'object',
    title: 'a small object',
    make: () => ({ id: 12345, name: 'Great skua', active: true, score: 0.75, tags: ['sea', 'bird'] }),
  },
  { name: 'string', title: 'a 1 KiB string', make: () => Buffer.alloc(1024, 'work stealing ').toString() },
  { name: 'bytes', title: '64 KiB of bytes', make: () => patternedBytes(64 * 1024), calls: 100 },
  { name: 'shared', title: 'a 4 KiB shared array', make: () => sharedView(4096) },
];
const LARGE_VIEW: Payload = {
  name: 'shared-large',
  title: 'a 64 MiB shared array',
  make: () => sharedView(2 ** 26),
};
const ROUND_TRIPS = 100;

function bursts({ name, title, make, calls = 1000 }: Payload): Definition {
  return {
    id: `burst-${name}`,
    title: `Bursts of calls with ${title}`,
    description: `${calls} calls are made at once, and each returns its argument.`,
    ops: calls,
    unit: 'call',
    answer: String(calls),
    lineup: ({ sweep, thorough }) =>
      on(
        sweep.filter((threads, index) => (thorough && threads <= 2) || index === 0),
        ...BACKENDS,
        ...PEERS,
        ...(name === 'number' ? ['sab-again'] : []),
      ),
    busyThreads: withBusyMain,
    async pooled(stage) {
      const { call } = await stage.caller({ pipelined: true });
      await stage.prime(call);
      const value = make();
      return trial({
        run: () => burst(calls, () => call('echo', value)),
        answer: copiesOf(value),
        warmMs: 400,
        timeMs: 60,
      });
    },
  };
}

function roundTrips({ name, title, make }: Payload): Definition {
  return {
    id: `roundtrip-${name}`,
    title: `One call at a time with ${title}`,
    description: 'Each call is made when the last one has returned its argument.',
    ops: ROUND_TRIPS,
    unit: 'call',
    answer: String(ROUND_TRIPS),
    lineup: ({ thorough }) => (thorough || name === 'number' ? on(1, ...BACKENDS, ...PEERS) : []),
    busyThreads: withBusyMain,
    async pooled(stage) {
      const { call } = await stage.caller({ pipelined: true });
      await stage.prime(call);
      const value = make();
      const latencies = new Latencies();
      const roundTrip = async () => {
        const sent = performance.now();
        const result = await call('echo', value);
        latencies.record(sent);
        return result;
      };
      const { start, metrics } = latencies;
      const run = () => inTurn(ROUND_TRIPS, roundTrip);
      return trial({ run, answer: copiesOf(value), start, metrics, warmMs: 30, timeMs: 30 });
    },
  };
}

export const workloads: Definition[] = [
  ...[...PAYLOADS, LARGE_VIEW].map(bursts),
  ...PAYLOADS.map(roundTrips),
];
