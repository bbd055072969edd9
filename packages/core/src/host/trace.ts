import { Span, TraceRing } from '../shared/trace-ring.js';

/** An event in the Chrome trace format. Times are in microseconds, and `tid` is the worker's index. */
export interface TraceEvent {
  name: string;
  cat: string;
  ph: 'X' | 'i' | 'M';
  ts: number;
  dur?: number;
  pid: number;
  tid: number;
  args?: Record<string, string | number>;
}

export interface Trace {
  traceEvents: TraceEvent[];
}

const CATEGORIES: Record<number, string> = {
  [Span.CALL]: 'call',
  [Span.FORK]: 'fork',
  [Span.SPAWN]: 'spawn',
};

/** `origin` is the time that becomes 0. */
export function readTrace(
  buffer: SharedArrayBuffer,
  threads: number,
  names: readonly string[],
  origin: number,
): Trace {
  const { pid } = process;
  const traceEvents: TraceEvent[] = [];
  for (let tid = 0; tid < threads; tid++) {
    traceEvents.push({
      name: 'thread_name',
      cat: '__metadata',
      ph: 'M',
      ts: 0,
      pid,
      tid,
      args: { name: `worker ${tid}` },
    });
    for (const { span, subject, start, end } of new TraceRing(buffer, tid).read()) {
      const at = { ts: (start - origin) * 1000, pid, tid };
      const dur = (end - start) * 1000;
      if (span === Span.STEAL)
        traceEvents.push({ name: 'steal', cat: 'scheduler', ph: 'i', ...at, args: { victim: subject } });
      else if (span === Span.PARK) traceEvents.push({ name: 'park', cat: 'scheduler', ph: 'X', ...at, dur });
      else traceEvents.push({ name: names[subject]!, cat: CATEGORIES[span]!, ph: 'X', ...at, dur });
    }
  }
  return { traceEvents: traceEvents.sort((a, b) => a.ts - b.ts) };
}
