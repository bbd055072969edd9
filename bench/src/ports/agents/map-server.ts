/** What a program does without a blackboard: a `Map` on the main thread, which workers reach by messages. */
import { once } from 'node:events';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { sharedArray } from '@skua/core';
import { total } from '../../kernels/arithmetic.js';
import type { Trial } from '../../measure/measure.js';
import { fill, type TrafficInput } from './traffic.js';

export interface ClientData {
  /** Takes a key to read, or a key and a value to write. Only reads are answered. */
  readonly port: MessagePort;
  /** Set to 1 when an answer is on the port. */
  readonly answered: Int32Array;
  readonly input: TrafficInput;
  readonly thread: number;
  readonly threads: number;
}

export function mapTrial(threads: number, input: TrafficInput): Trial {
  const map = fill(new Map<string, number>());
  const clients = Array.from({ length: threads }, (_, thread) => {
    const { port1: server, port2: port } = new MessageChannel();
    const answered = sharedArray(Int32Array, 1);
    server.on('message', (request: string | [string, number]) => {
      if (typeof request !== 'string') return void map.set(...request);
      server.postMessage(map.get(request));
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
    const workerData: ClientData = { port, answered, input, thread, threads };
    return new Worker(new URL('./map-client.js', import.meta.url), { workerData, transferList: [port] });
  });
  const share = async (client: Worker): Promise<number> => {
    client.postMessage('start');
    return (await once(client, 'message'))[0];
  };
  const run = async () => total(await Promise.all(clients.map(share)));
  // The first iteration waits for the workers to start, so the warm-up needs time beyond it.
  return { run, warmMs: 200 };
}
