import { createRequire } from 'node:module';
import type { Injector, Owner, QueueShape, Thief } from '@skua/core/backend';

/** One thread's operations on one pool. Each is a single call into Rust, and needs no `this`. */
export interface Operations extends Owner, Omit<Thief, 'isEmpty'>, Omit<Injector, 'isEmpty'> {
  lanesAreEmpty: Injector['isEmpty'];
  victimIsEmpty: Thief['isEmpty'];
  /** Crosses the boundary as a queue operation does, and returns `id`. */
  noop(id: number): number;
}

/** The exports of the Rust crate. A key names a pool on any thread. */
export interface Addon {
  create(shape: QueueShape): Operations & { readonly key: number };
  attach(key: number, worker: number): Operations;
  dispose(key: number): void;
  /** How many pools are open in this process. */
  livePools(): number;
}

export function loadAddon(path: string): Addon {
  return createRequire(path)(path);
}
