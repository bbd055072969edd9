// node program.mjs BACKEND SCENARIO: ways for a pool's own thread or process to end.
import { once } from 'node:events';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { latch, reached } from '../support/latch.mjs';

const [backend, scenario] = process.argv.slice(2);

async function open(options) {
  const { createPool, sharedArray } = await import(`@skua/${backend}`);
  const workerData = { entries: sharedArray(Uint16Array, 2 ** 20) };
  return createPool(new URL('./tasks.mjs', import.meta.url), { threads: 2, workerData, ...options });
}

/** Resolves with both workers deep in queue operations, and with more to come. */
async function keepBusy() {
  const pool = await open({ publish: 'eager' });
  await pool.tasks.exit().catch(() => {});
  await pool.broadcast('forkTree', [0, 100]);
  const started = latch();
  void pool.tasks.blockOn(started, started);
  for (let i = 0; i < 1000; i++) void pool.run(i % 2 ? 'forkTree' : 'spawnTree', [0, 2 ** 20]);
  await reached(started);
}

const scenarios = {
  async 'exits mid-task'() {
    await keepBusy();
    console.log('done');
    process.exit(0);
  },

  async 'has a pool inside a worker that is terminated'() {
    if (!isMainThread) return parentPort.postMessage(await keepBusy());
    const worker = new Worker(new URL(import.meta.url), { argv: [backend, scenario] });
    await once(worker, 'message');
    await worker.terminate();
    const pool = await open();
    if ((await pool.tasks.forkTree(0, 1000)) === 1000) console.log('done');
  },

  async 'has only a map, waiting for the room that a cancelled call takes'() {
    const pool = await open({ threads: 1, maxQueue: 0, killAfter: 100 });
    await pool.run('runAway', [], { timeout: 1 }).catch(() => {});
    if ((await pool.map('leaf', [0, 1])).length === 2) console.log('done');
  },
};

await scenarios[scenario]();
