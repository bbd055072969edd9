import type { EventEmitter } from 'node:events';
import { skuaError } from '@skua/core/values';

interface Connection extends EventEmitter {
  waitUntilReady(): Promise<unknown>;
}

export function checkTarget(operation: string, queue: string, options: { connection: unknown }): void {
  if (typeof queue !== 'string' || !/^[^:]+$/.test(queue)) {
    throw skuaError(
      'ERR_SKUA_INVALID_ARGUMENT',
      `${operation} needs a queue name: a string without a colon.`,
    );
  }
  if (!options?.connection) {
    throw skuaError(
      'ERR_SKUA_INVALID_OPTION',
      `${operation} of the queue '${queue}' needs the option connection, such as { host, port }.`,
    );
  }
}

/** Rejects at the first failure to connect, where BullMQ would retry without end, after calling `close`. */
export async function untilReady(
  queue: string,
  connections: Connection[],
  close: () => Promise<unknown>,
): Promise<void> {
  let fail: (error: unknown) => void = () => {};
  try {
    await new Promise((resolve, reject) => {
      fail = reject;
      for (const connection of connections) connection.on('error', reject);
      Promise.all(connections.map((connection) => connection.waitUntilReady())).then(resolve, reject);
    });
  } catch (cause) {
    await close().catch(() => {});
    throw skuaError(
      'ERR_SKUA_REMOTE',
      `Cannot reach the queue '${queue}': ${cause}. Check that Redis is running and that the option connection leads to it.`,
      { cause },
    );
  }
  for (const connection of connections) connection.off('error', fail);
}
