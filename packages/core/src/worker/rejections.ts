/**
 * Node ends a thread that leaves a rejection unhandled. That is too harsh for the ones that Skua causes: a
 * task may be awaiting one spawn when another fails, and cancellation rejects whatever is pending. So a
 * spawn's error that is still unhandled when its task ends fails that task alone, and cancellations are ignored.
 */
import type { SkuaError } from '../errors.js';

/** One task's failed spawns. */
export class SpawnFailures {
  readonly reasons = new Set<unknown>();
  readonly unhandled = new Map<Promise<unknown>, unknown>();

  constructor() {
    interceptRejections();
    open.add(this);
  }

  close(): void {
    open.delete(this);
  }
}

const open = new Set<SpawnFailures>();
const state = { listening: false };

function isCancellation(reason: unknown): boolean {
  const error = reason as SkuaError | undefined;
  return (
    error?.code === 'ERR_SKUA_CANCELLED' ||
    (error?.cause as SkuaError | undefined)?.code === 'ERR_SKUA_CANCELLED'
  );
}

export function interceptRejections(): void {
  if (state.listening) return;
  state.listening = true;
  process.on('unhandledRejection', (reason, promise) => {
    if (isCancellation(reason)) return;
    for (const failures of open) {
      if (!failures.reasons.has(reason)) continue;
      failures.unhandled.set(promise, reason);
      return;
    }
    if (process.listenerCount('unhandledRejection') === 1) throw reason;
  });
  process.on('rejectionHandled', (promise) => {
    for (const failures of open) failures.unhandled.delete(promise);
  });
}
