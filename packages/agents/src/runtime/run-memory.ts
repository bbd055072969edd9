// A fresh shared buffer costs page faults, a message to every worker and a share of a full collection on each,
// which together outweigh a short run. So a thread keeps the buffer of its last run for its next.
import { allocate } from '../memory/allocate.js';
import { MAX_BYTES } from '../memory/heap.js';

const DEFAULT_BYTES = 2 ** 20;
const DEFAULT_BYTES_PER_AGENT = 1024;

/** Held weakly, so that it keeps no memory from the collector. */
let spare: WeakRef<SharedArrayBuffer> | undefined;

/** A buffer for a run, of the size that `bytes` asks for. It may hold what an earlier run left. */
export function takeMemory(agents: number, bytes: number | undefined): SharedArrayBuffer {
  const size = bytes ?? Math.min(MAX_BYTES, DEFAULT_BYTES + agents * DEFAULT_BYTES_PER_AGENT);
  const used = spare?.deref();
  if (used === undefined || used.byteLength !== size) return allocate(size, 'a run');
  spare = undefined;
  return used;
}

/** Only for a run whose shifts have all returned, so that no thread will touch the buffer again. */
export function releaseMemory(memory: SharedArrayBuffer): void {
  spare = new WeakRef(memory);
}
