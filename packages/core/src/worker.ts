/** A worker's life: connect, load the task module, run the loop, shut down. */
import { setImmediate } from 'node:timers';
import { HOST_TAG, Thread } from './shared/layout.js';
import type { ToHost, ToWorker } from './shared/messages.js';
import { drainPort } from './shared/ports.js';
import { NONE } from './shared/queues.js';
import { Kind } from './shared/records.js';
import './task/api.js';
import { thread } from './task/frames.js';
import { block, control, courier, payloads, records, setup, words } from './worker/context.js';
import { loadTasks } from './worker/loading/load-tasks.js';
import { flushLogs, protectLogs } from './worker/logs.js';
import { startLoop, stopLoop } from './worker/loop.js';
import { register } from './worker/registry.js';
import { shutdownHooks, workerScheduler } from './worker/scheduler.js';

const { exit } = process;

function receive(message: ToWorker): void {
  if (message.type === 'peer') courier.connect(message.tag, message.port);
  else if (message.type === 'exit') setImmediate(exit, 1);
  else setImmediate(message.type === 'start' ? startLoop : shutDown);
}

function reportFailure(error: unknown): void {
  const record = records.create(Kind.ITEM, 0, NONE, 0);
  if (record === NONE) throw error;
  payloads.writeFailure(record, error, HOST_TAG);
  control.postMessage({ type: 'failed', record } satisfies ToHost);
}

async function shutDown(): Promise<void> {
  stopLoop();
  // The loop answers no more audits, and slow hooks must not be taken for a runaway.
  Atomics.store(words, block + Thread.ABANDONED, 0);
  // From here on the thread ends by itself if a hook waits for something that can never happen.
  control.unref();
  for (let hook = shutdownHooks.pop(); hook !== undefined; hook = shutdownHooks.pop()) {
    try {
      await hook();
    } catch (error) {
      reportFailure(error);
    }
  }
  await flushLogs();
  exit(0);
}

async function load(): Promise<void> {
  try {
    const tasks = register(await loadTasks(setup));
    control.ref();
    protectLogs();
    control.postMessage({ type: 'loaded', tasks } satisfies ToHost);
  } catch (error) {
    reportFailure(error);
    await shutDown();
  }
}

thread.scheduler = workerScheduler;
courier.findPeers = () => drainPort(control, receive);
control.on('message', receive);
control.unref();
void load();
