/** A worker of `map-server.ts`. It blocks for each answer, which is faster than a turn of its event loop. */
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import type { ClientData } from './map-server.js';
import type { Numbers } from './step.js';
import { sendTraffic } from './traffic.js';

const { port, answered, input, thread, threads }: ClientData = workerData;

const remote: Numbers = {
  get(key) {
    port.postMessage(key);
    // A late notification of the previous answer may wake this wait too.
    while (Atomics.exchange(answered, 0, 0) === 0) Atomics.wait(answered, 0, 0);
    return receiveMessageOnPort(port)!.message;
  },
  set: (key, value) => port.postMessage([key, value]),
};

parentPort!.on('message', () => parentPort!.postMessage(sendTraffic(remote, input, thread, threads)));
