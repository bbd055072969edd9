import { LOGGING } from '../shared/layout.js';
import { me, words } from './context.js';

// A worker's output goes through the host, a chunk at a time, and waits here for the host's acknowledgement.
const { stdout, stderr } = process;

const isPending = () => stdout.writableLength + stderr.writableLength > 0;

export async function flushLogs(): Promise<void> {
  await Promise.all([stdout, stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))));
}

/** Asks the host to keep the process alive until what has been logged is out. */
export function protectLogs(): void {
  if (!isPending()) return;
  if (state.flushing) {
    state.again = true;
    return;
  }
  Atomics.store(words, LOGGING + me, 1);
  void flushUntilQuiet();
}

const state = { flushing: false, again: false };

async function flushUntilQuiet(): Promise<void> {
  state.flushing = true;
  do {
    state.again = false;
    await flushLogs();
  } while (state.again);
  state.flushing = false;
  Atomics.store(words, LOGGING + me, 0);
}
