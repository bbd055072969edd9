// The Redis server and the serving processes that the tests start for themselves.
import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';

export const redisCommand = ['redis-server', 'valkey-server'].find(
  (name) => !spawnSync(name, ['--version']).error,
);

export interface Child {
  readonly pid: number;
  /** Resolves once the process has printed `text`. */
  printed(text: string): Promise<void>;
  kill(): Promise<void>;
}

async function launch(command: string, args: string[], readyText: string): Promise<Child> {
  const process: ChildProcessWithoutNullStreams = spawn(command, args);
  let output = '';
  for (const stream of [process.stdout, process.stderr]) stream.on('data', (data) => (output += data));
  const closed = once(process, 'close');
  const child = {
    pid: process.pid!,
    async printed(text: string) {
      const ended = closed.then(() => 'ended');
      while (!output.includes(text)) {
        if ((await Promise.race([once(process.stdout, 'data'), ended])) === 'ended') throw new Error(output);
      }
    },
    async kill() {
      process.kill('SIGKILL');
      await closed;
    },
  };
  await child.printed(readyText);
  return child;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export function startRedis(port: number): Promise<Child> {
  const args = [
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    '--dir',
    tmpdir(),
    '--dbfilename',
    `skua-${port}.rdb`,
  ];
  return launch(redisCommand!, args, 'Ready to accept connections');
}

export function startServer(queue: string, options: object): Promise<Child> {
  const script = fileURLToPath(new URL('./server.mjs', import.meta.url));
  return launch(process.execPath, [script, queue, JSON.stringify(options)], 'serving');
}
