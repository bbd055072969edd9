import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { native, open, SMALL } from './subjects.js';

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const node = (source: string, cwd = fromRoot('')) =>
  spawnSync(process.execPath, ['-e', source], { cwd, encoding: 'utf8', timeout: 50_000 });

/** A thread that makes a pool, tells its parent the key, and then uses it for ever. */
const BUSY_HOST = `import('@skua/native/queues').then(({ addon }) => {
  const { key } = addon.create(${JSON.stringify(SMALL)});
  const { pushFork, stealFork } = addon.attach(key, 0);
  require('node:worker_threads').parentPort.postMessage(key);
  for (;;) pushFork(1), stealFork(0);
})`;

test('without an addon, importing says what to install', () => {
  const folder = mkdtempSync(join(tmpdir(), 'skua-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(fromRoot('packages/native'), folder, {
    recursive: true,
    filter: (path) => !/(\.node|node_modules)$/.test(path),
  });
  symlinkSync(fromRoot('node_modules'), join(folder, 'node_modules'), 'junction');
  const { stdout } = node(
    `import('./dist/index.js').catch((error) => console.log(error.code, error.message))`,
    folder,
  );
  expect(stdout).toMatch(/^ERR_SKUA_NATIVE_MISSING .*Install Rust/);
});

describe.runIf(native)('the addon', () => {
  const addon = native?.addon;

  test('answers bad arguments without harm', async () => {
    const { host } = await open(native.createBackend(), SMALL);
    const { key } = host.shared;
    expect(() => addon.attach(key, SMALL.workers)).toThrow('Cannot attach');
    expect(() => addon.attach(key + 1000, 0)).toThrow('Cannot attach');
    expect(() => addon.create({ ...SMALL, lanes: 9 })).toThrow('at most 8 lanes');
    const { push, take, stealFork, stealSpawns } = addon.attach(key, 0);
    expect([push(99, 1), take(-1), take(), stealFork(-1), stealSpawns({})]).toEqual([false, 0, 0, 0, 0]);
  });

  test('a disposed pool is empty and full, and cannot be attached to', () => {
    const host = addon.create(SMALL);
    const worker = addon.attach(host.key, 0);
    worker.pushFork(1);
    addon.dispose(host.key);
    addon.dispose(host.key);
    expect([host.push(0, 1), worker.popFork(), worker.pushFork(2)]).toEqual([false, 0, false]);
    expect(() => addon.attach(host.key, 0)).toThrow('Cannot attach');
  });

  test('a worker belongs to one thread, and a pool is freed with the thread that made it', async () => {
    const before = addon.livePools();
    const thread = new Worker(BUSY_HOST, { eval: true });
    const [key] = await once(thread, 'message');
    expect(() => addon.attach(key, 0)).toThrow('another thread');
    expect(addon.livePools()).toBe(before + 1);
    await thread.terminate();
    expect(addon.livePools()).toBe(before);
  });

  test('disposing races a dying thread safely', async () => {
    for (let round = 0; round < 5; round++) {
      const thread = new Worker(BUSY_HOST, { eval: true });
      const [key] = await once(thread, 'message');
      const { stealFork } = addon.attach(key, 1);
      const stopped = thread.terminate();
      addon.dispose(key);
      expect(stealFork(0)).toBe(0);
      await stopped;
    }
  });

  test('survives being loaded only by workers, and an exit in mid-operation', () => {
    const { status, signal } = node(`(async () => {
      const start = () => new Promise((resolve) => {
        const thread = new worker_threads.Worker(${JSON.stringify(BUSY_HOST)}, { eval: true });
        thread.on('message', () => resolve(thread));
      });
      for (let round = 0; round < 3; round++) await (await start()).terminate();
      await start();
      process.exit(7);
    })()`);
    expect([status, signal]).toEqual([7, null]);
  });

  test('the empty crossing returns its id', async () => {
    const { host } = await open(native.createBackend(), SMALL);
    const { noop } = addon.attach(host.shared.key, 0);
    expect(noop(5)).toBe(5);
  });
});
