import { Counter, countersOf, Thread } from '../shared/layout.js';
import type { Engine } from './engine.js';
import type { PoolStats } from './pool-interface.js';

/** The workers keep running while they are read, so the figures are not of exactly one moment. */
export function readStats({ region, dispatcher, crew }: Engine): PoolStats {
  dispatcher.collector.drain();
  const running = region.sum(Thread.RUNNING);
  return {
    queued: Math.max(0, dispatcher.calls.size - running - region.sum(Thread.PAUSED)),
    running,
    completed: dispatcher.completed,
    failed: dispatcher.failed,
    workers: Array.from({ length: region.threads }, (_, index) => {
      const counters = countersOf(region.buffer, index);
      return {
        tasks: counters[Counter.TASKS]!,
        steals: counters[Counter.STEALS]!,
        parks: counters[Counter.PARKS]!,
        busyTime: Math.max(0, crew.activeTime(index) - counters[Counter.WAITED]!),
      };
    }),
  };
}
