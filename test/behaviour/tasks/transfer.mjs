import { once } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { transfer } from '@skua/core';

export * from './common.mjs';

const last = {};

export function giveBytes(length) {
  last.bytes = new Uint8Array(length).fill(3);
  return transfer({ bytes: last.bytes }, [last.bytes.buffer]);
}

export const giveBytesLater = async (length) => giveBytes(await length);
export const lengthLeft = () => last.bytes.length;
export const returnMoved = (bytes) => transfer(bytes.fill(9), [bytes.buffer]);
export const returnIfBytes = (item) => (item.buffer ? transfer(item, [item.buffer]) : item);

export function* yieldBytes(length) {
  yield giveBytes(length);
}

export async function answer({ port }) {
  const [question] = await once(port, 'message');
  port.postMessage(`${question} pong`);
  port.close();
}

export function givePort() {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage('from the worker');
  return transfer(port2, [port2]);
}
