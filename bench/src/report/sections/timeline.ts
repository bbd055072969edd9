import { max, min, sum } from 'simple-statistics';
import type { Timeline } from '../../results/schema.js';
import { type Activity, type Span, timelineChart } from '../charts/timeline.js';
import { type Blocks, code, figure, paragraph, section } from '../document.js';
import { nanoseconds, percent, plural } from '../format.js';
import type { Measurements } from '../measurements.js';

/** Gaps shorter than this share of the run are too thin to draw. */
const RESOLUTION = 1 / 2000;

export function timelineSection(data: Measurements): Blocks {
  const { timeline } = data.results;
  const activity = timeline && activityOf(timeline);
  if (!activity) return undefined;
  const { workers, duration, spans, steals } = activity;
  const { label, colour } = data.key(timeline.contender);
  const busy = sum(spans.map(({ start, end }) => end - start)) / (workers * duration);
  return section(
    2,
    'A run from the inside',
    paragraph(
      'One run, drawn from ',
      code('pool.trace()'),
      '. A worker that runs out of tasks becomes a thief, and takes the oldest task of another; finding none, it parks (sleeps). ',
      `In ${nanoseconds(duration)}, ${plural(workers, 'worker')} made ${plural(steals.length, 'steal')} `,
      `and spent ${percent(busy)} of the time inside a task, which includes waiting in a join.`,
    ),
    figure(
      timelineChart(
        { name: 'timeline', title: 'Workers and their steals', subtitle: `${timeline.title} (${label})` },
        colour,
        activity,
      ),
    ),
  );
}

function activityOf({ events, threads }: Timeline): Activity | undefined {
  const tasks = events
    .filter(({ ph, name }) => ph === 'X' && name !== 'park' && name !== 'steal')
    .sort((a, b) => a.tid - b.tid || a.ts - b.ts);
  if (tasks.length === 0) return undefined;
  const steals = events.filter(({ name }) => name === 'steal');
  const origin = min([...tasks, ...steals].map(({ ts }) => ts));
  const since = (microseconds: number) => (microseconds - origin) * 1000;
  const duration = since(max(tasks.map(({ ts, dur = 0 }) => ts + dur)));
  if (duration === 0) return undefined;

  // Nested and adjacent tasks merge into one span.
  const spans: Span[] = [];
  for (const { tid: worker, ts, dur = 0 } of tasks) {
    const [start, end] = [since(ts), since(ts + dur)];
    const last = spans.at(-1);
    if (last?.worker !== worker || start > last.end + duration * RESOLUTION)
      spans.push({ worker, start, end });
    else last.end = Math.max(last.end, end);
  }
  return {
    workers: threads,
    duration,
    spans,
    parks: events
      .filter(({ name }) => name === 'park')
      .map(({ tid, ts, dur = 0 }) => ({
        worker: tid,
        start: Math.max(since(ts), 0),
        end: Math.min(since(ts + dur), duration),
      }))
      .filter(({ start, end }) => end > start),
    steals: steals.map(({ tid, ts, args }) => ({
      worker: tid,
      victim: typeof args?.victim === 'number' ? args.victim : undefined,
      at: since(ts),
    })),
  };
}
