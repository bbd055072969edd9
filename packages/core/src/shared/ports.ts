import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

/** Hands over every message that waits on a port, without a turn of the event loop. */
export function drainPort<Message>(port: MessagePort, receive: (message: Message) => void): void {
  for (let next = nextOn(port); next !== undefined; next = nextOn(port)) receive(next.message as Message);
}

function nextOn(port: MessagePort): { message: unknown } | undefined {
  try {
    return receiveMessageOnPort(port);
  } catch (error) {
    // Deno throws on a port that has closed.
    if (process.versions.deno && error instanceof TypeError) return undefined;
    throw error;
  }
}
