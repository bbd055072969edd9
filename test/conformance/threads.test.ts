import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { drain } from './drain.js';
import { open, SMALL, subjects } from './subjects.js';

const shared = (length: number) => new Int32Array(new SharedArrayBuffer(4 * length));

async function contend(backend, workers: number, share: number, endless = false) {
  const shape = { ...SMALL, workers };
  const queues = await open(backend, shape);
  const [payloads, receipts] = [shared(workers * share + 1), shared(workers * share + 1)];
  const common = { shape, share, payloads, receipts, progress: shared(2), endless };
  const threads = Array.from({ length: workers }, (_, me) => {
    const workerData = { ...common, me, workerUrl: backend.workerUrl, shared: queues.host.shared };
    const thread = new Worker(new URL('./contender.mjs', import.meta.url), { workerData });
    onTestFinished(async () => void (await thread.terminate()));
    return thread;
  });
  return { ...queues, threads, payloads, receipts };
}

describe.each(subjects)('%s', (_, backend) => {
  test.each([2, 5])('%i threads receive each id once, with what was written before it', async (workers) => {
    const { host, threads, receipts } = await contend(backend, workers, 300_000 / workers);
    await Promise.all(threads.map((thread) => once(thread, 'exit')));
    expect(receipts.findIndex((count, id) => id > 0 && count !== 1)).toBe(-1);
    expect(host.injector.isEmpty(0b111)).toBe(true);
  });

  test('terminated workers double nothing, and leave queues that replacements can use', async () => {
    const { host, attachAs, threads, payloads, receipts } = await contend(backend, 3, 1_000_000, true);
    await Promise.all(threads.map((thread) => once(thread, 'message')));
    for (const [worker, thread] of threads.entries()) {
      await thread.terminate();
      expect(host.recover(worker)).toBe(true);
    }
    for (const worker of threads.keys()) {
      const { injector, owner } = attachAs(worker);
      for (const id of drain(() => owner.popFork() || owner.takeSpawn() || injector.take(0b111)))
        receipts[id]++;
      expect([owner.pushFork(1), owner.pushSpawn(2), injector.push(0, 3)]).toEqual([true, true, true]);
      expect([owner.popFork(), owner.takeSpawn(), injector.take(1)]).toEqual([1, 2, 3]);
    }
    expect(receipts.findIndex((count) => count > 1)).toBe(-1);
    const lost = payloads.filter((payload, id) => payload !== 0 && receipts[id] === 0);
    // Each worker was at most about to push one id and in the middle of stealing one batch.
    expect(lost.length).toBeLessThanOrEqual(threads.length * (1 + SMALL.fifoCapacity / 2));
  });
});
