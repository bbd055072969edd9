// npx tsx main.ts [port]
// curl --data hello 'http://127.0.0.1:8080/?rounds=100000&deadline=2000'
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { availableParallelism } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { createPool, isSkuaError } from 'skua';
import type * as tasks from './tasks.js';

const MAX_BYTES = 2 ** 20;
const MAX_DEADLINE = 30_000;

const pool = await createPool<typeof tasks>(new URL('./tasks.js', import.meta.url), {
  maxQueue: 2 * availableParallelism(),
});

async function answer(request: IncomingMessage, clientLeft: AbortSignal): Promise<[number, string]> {
  const query = new URLSearchParams(request.url?.split('?')[1]);
  const rounds = Number(query.get('rounds') ?? 1);
  const milliseconds = Number(query.get('deadline') ?? MAX_DEADLINE);
  if (![rounds, milliseconds].every((value) => Number.isInteger(value) && value > 0)) {
    return [400, 'rounds and deadline must be positive integers'];
  }
  if (!(Number(request.headers['content-length']) <= MAX_BYTES)) {
    return [413, `send a Content-Length of at most ${MAX_BYTES}`];
  }

  // Unlike the option `timeout`, a deadline also counts the time spent in the queue.
  const deadline = AbortSignal.timeout(Math.min(milliseconds, MAX_DEADLINE));
  const signal = AbortSignal.any([deadline, clientLeft]);
  try {
    return [200, await pool.run('hash', [await buffer(request), rounds], { signal })];
  } catch (error) {
    if (isSkuaError(error, 'ERR_SKUA_QUEUE_FULL')) return [503, 'busy, try again'];
    if (deadline.aborted) return [504, 'the deadline has passed'];
    if (!clientLeft.aborted) console.error(error);
    return [500, 'internal error'];
  }
}

const server = createServer(async (request, response) => {
  const client = new AbortController();
  response.on('close', () => client.abort());
  const [status, text] = await answer(request, client.signal);
  response.writeHead(status).end(`${text}\n`);
});
await once(server.listen(Number(process.argv[2] ?? 8080), '127.0.0.1'), 'listening');
const stopRequested = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
console.log('listening on', server.address());

// Requests that have begun are answered before the pool closes.
await stopRequested;
console.log('shutting down');
await once(server.close(), 'close');
await pool.close({ timeout: 5000 });
