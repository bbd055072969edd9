import { spawn } from 'node:child_process';
import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { backends, range } from './setup.js';

const root = join(import.meta.dirname, '../..');

describe.each(backends)('the examples on $name', ({ name }) => {
  let folder: string;

  // A copy inside the checkout, where `skua` names the root package, with the import that selects the backend changed.
  beforeAll(() => {
    folder = mkdtempSync(join(root, '.snippets-'));
    cpSync(join(root, 'docs/examples'), folder, { recursive: true });
    for (const file of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.ts'))) {
      const path = join(folder, file);
      writeFileSync(path, readFileSync(path, 'utf8').replace("from 'skua';", `from 'skua/${name}';`));
    }
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  function start(example: string, args: string[]) {
    const child = spawn(process.execPath, ['--import', 'tsx', 'main.ts', ...args], {
      cwd: join(folder, example),
      env: { ...process.env, KEY: 'secret' },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ended = Promise.all([text(child.stderr), once(child, 'close')]);
    return { child, expectSuccess: async () => expect((await ended)[1][0], (await ended)[0]).toBe(0) };
  }

  async function run(example: string, args: string[], input: string | Buffer = '') {
    const { child, expectSuccess } = start(example, args);
    child.stdin.end(input);
    const output = await buffer(child.stdout);
    await expectSuccess();
    return output;
  }

  test('fib', async () => {
    expect(String(await run('fib', ['25']))).toBe('75025\n');
  });

  test('game-tree finds the first winning line', async () => {
    const jumps = String(await run('game-tree', ['5']))
      .trim()
      .split('\n');
    const pegs = new Set(range(15).slice(1));
    for (const jump of jumps) {
      const [from, over, to] = jump.match(/\d+/g).map(Number);
      expect([pegs.delete(from), pegs.delete(over), pegs.has(to)]).toEqual([true, true, false]);
      pegs.add(to);
    }
    expect([jumps[0], pegs.size]).toEqual(['3 over 1 to 0', 1]);
  });

  test('image-filter spreads each dot over a square', async () => {
    const [width, height] = [60, 201];
    const pgm = (shade: (x: number, y: number) => number) =>
      Buffer.concat([
        Buffer.from(`P5 ${width} ${height} 255\n`),
        Buffer.from(range(width * height).map((at) => shade(at % width, Math.floor(at / width)))),
      ]);
    const dots = pgm((x, y) => (x % 5 === 2 && y % 5 === 2 ? 190 : 10));
    const squares = pgm((x, y) => ([x, y].every((at) => Math.abs((at % 5) - 2) <= 1) ? 30 : 10));
    expect((await run('image-filter', ['1'], dots)).equals(squares)).toBe(true);
  });

  test('ndjson keeps the order of its records', async () => {
    const ndjson = (email: (id: number) => string) =>
      range(5000)
        .map((id) => `${JSON.stringify({ id, city: 'Århus', email: email(id) })}\n`)
        .join('');
    const hashed = (id: number) => createHmac('sha256', 'secret').update(`"user${id}"`).digest('hex');
    const output = await run('ndjson', ['email', 'absent'], `\n${ndjson((id) => `user${id}`)}`);
    expect(String(output)).toBe(ndjson(hashed));
  });

  test('http-server hashes, keeps deadlines, sheds load and shuts down gracefully', async () => {
    const { child, expectSuccess } = start('http-server', ['0']);
    let log = '';
    child.stdout.on('data', (chunk) => (log += chunk));
    async function logged(pattern: RegExp) {
      while (!pattern.test(log)) await once(child.stdout, 'data');
      return pattern.exec(log);
    }
    const [, port] = await logged(/port: (\d+)/);
    function open(query: string, headers = {}) {
      const options = { method: 'POST', agent: false, headers: { 'content-length': 5, ...headers } };
      const outgoing = request(`http://127.0.0.1:${port}/?${query}`, options).on('error', () => {});
      const answer = new Promise((resolve) =>
        outgoing.on('response', async (response) =>
          resolve([response.statusCode, (await text(response)).trim()]),
        ),
      );
      return { outgoing, answer };
    }
    function post(query: string) {
      const opened = open(query);
      opened.outgoing.end('hello');
      return opened;
    }
    const once256 = createHash('sha256').update('hello').digest();
    const hashed = [200, createHash('sha256').update(once256).digest('hex')];

    expect(await post('rounds=2').answer).toEqual(hashed);
    expect((await post('rounds=many').answer)[0]).toBe(400);
    expect((await post('rounds=1e15&deadline=20').answer)[0]).toBe(504);

    const flood = range(3 * availableParallelism() + 1).map(() => post('rounds=1e15'));
    expect((await Promise.race(flood.map(({ answer }) => answer)))[0]).toBe(503);
    for (const { outgoing } of flood) outgoing.destroy();
    await expect.poll(() => post('rounds=2').answer, { timeout: 20_000, interval: 10 }).toEqual(hashed);

    const last = open('rounds=2', { expect: '100-continue' });
    await once(last.outgoing, 'continue');
    child.kill('SIGTERM');
    await logged(/shutting down/);
    last.outgoing.end('hello');
    expect(await last.answer).toEqual(hashed);
    await expectSuccess();
  });
});
