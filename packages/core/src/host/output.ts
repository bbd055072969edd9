import type { Readable } from 'node:stream';
import type { Worker } from 'node:worker_threads';

const flush = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve));

/** Node pipes a worker's output to the host's, where it queues while a pipe is full. `process.exit` drops that. */
async function passOn(source: Readable, target: NodeJS.WriteStream): Promise<void> {
  while (source.readableLength > 0 && target.writableNeedDrain) await flush(target);
  if (target.writableLength > 0) await flush(target);
}

/** Resolves when all that an exited worker has logged has left this thread. */
export function outputOf({ stdout, stderr }: Worker): Promise<unknown> {
  return Promise.all([passOn(stdout, process.stdout), passOn(stderr, process.stderr)]);
}
