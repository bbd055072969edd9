import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { Thread, threadBlock, threadOf } from '../shared/layout.js';
import { SETUP_KEY, type WorkerSetup } from '../shared/messages.js';

/** Defined in a pool's worker. Reading it removes it, so threads that a task starts do not inherit it. */
export const setup = getEnvironmentData(SETUP_KEY) as WorkerSetup | undefined;
setEnvironmentData(SETUP_KEY, undefined as never);

/** The thread's `Thread.BEAT` word. It exists from the start so that V8 can compile in its address. */
export const beat =
  setup === undefined
    ? new Int32Array(1)
    : new Int32Array(setup.region, (threadBlock(threadOf(setup.tag)) + Thread.BEAT) * 4, 1);
