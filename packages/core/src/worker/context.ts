/** This worker's view of its pool. These are constants, which V8 compiles into the code that uses them. */
import { Courier } from '../shared/courier.js';
import { Gate } from '../shared/gate.js';
import { post } from '../shared/inbox.js';
import { countersOf, threadBlock, threadOf } from '../shared/layout.js';
import type { Orders } from '../shared/messages.js';
import { Payloads } from '../shared/payloads.js';
import type { Attach } from '../shared/queues.js';
import { addressOf, Records } from '../shared/records.js';
import { Sleep } from '../shared/sleep/sleep.js';
import { TraceRing } from '../shared/trace-ring.js';
import { orders } from '../task/setup.js';

export const { setup, control } = orders as Orders;
export const { tag, threads } = setup;
export const me = threadOf(tag);
export const block = threadBlock(me);
export const words = new Int32Array(setup.region);
export const counters = countersOf(setup.region, me);
export const records = new Records(words, tag);
export const courier = new Courier(words, tag);
export const payloads = new Payloads(records, courier);
export const sleep = new Sleep(words, threads);
export const gate = new Gate(words, me);
export const trace = setup.trace === undefined ? undefined : new TraceRing(setup.trace, me);

const backend: { attach: Attach } = await import(setup.backendUrl);
export const { injector, owner, thief } = backend.attach(setup.queues, me);

/** How long a worker spins before it parks, in milliseconds. Spinning takes a core that others may need. */
export const SPIN_TIME = threads <= setup.cores ? 0.05 : 0.005;

export function send(thread: number, id: number): void {
  post(words, thread, addressOf(id));
  sleep.wake(thread);
}
