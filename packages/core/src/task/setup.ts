import { Thread, threadBlock, threadOf } from '../shared/layout.js';
import type { Orders } from '../shared/messages.js';

/** A parameter of the worker's code. In every other copy of Skua, the build makes it `undefined`. */
declare const WORKER_ORDERS: Orders | undefined;

export const orders = WORKER_ORDERS;
const setup = orders?.setup;

/** The thread's `Thread.BEAT` word. It exists from the start so that V8 can compile in its address. */
export const beat =
  setup === undefined
    ? new Int32Array(1)
    : new Int32Array(setup.region, (threadBlock(threadOf(setup.tag)) + Thread.BEAT) * 4, 1);
