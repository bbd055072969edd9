import * as Plot from '@observablehq/plot';
import { nanoseconds } from '../format.js';
import type { Caption, Chart } from './chart.js';
import { NEUTRAL } from './colours.js';

/** Times are in nanoseconds from the first event. */
export interface Span {
  readonly worker: number;
  readonly start: number;
  end: number;
}

export interface Steal {
  readonly worker: number;
  readonly victim: number | undefined;
  readonly at: number;
}

export interface Activity {
  readonly workers: number;
  readonly duration: number;
  readonly spans: readonly Span[];
  readonly parks: readonly Span[];
  readonly steals: readonly Steal[];
}

/** A lane per worker, with a line from victim to thief at each steal. */
export function timelineChart(caption: Caption, colour: string, activity: Activity): Chart {
  const { workers, duration, spans, parks, steals } = activity;
  const lane = workers > 8 ? 18 : 48;
  const bars = (data: readonly Span[], fill: string) =>
    Plot.rect(data, {
      x1: 'start',
      x2: 'end',
      y1: ({ worker }) => worker - 0.3,
      y2: ({ worker }) => worker + 0.3,
      fill,
    });
  const layout = (width: number) => ({
    height: workers * lane + 40,
    marginTop: 8,
    marginBottom: 32,
    marginLeft: 76,
    marginRight: 24,
    x: { domain: [0, duration], ticks: Math.floor(width / 110), tickFormat: nanoseconds, label: null },
    y: {
      domain: [workers - 0.5, -0.5],
      ticks: Array.from({ length: workers }, (_, worker) => worker),
      tickFormat: (worker: number) => `worker ${worker}`,
      tickSize: 0,
      label: null,
    },
    marks: [
      bars(spans, colour),
      bars(parks, NEUTRAL),
      Plot.ruleX(steals, { x: 'at', y1: 'victim', y2: 'worker', strokeOpacity: 0.6 }),
      Plot.dot(steals, { x: 'at', y: 'worker', r: 3, fill: 'currentColor' }),
    ],
  });
  const legend = [
    { label: 'in a task', colour },
    { label: 'parked', colour: NEUTRAL },
    { label: 'steal (dot on the thief)', colour: 'currentColor' },
  ];
  return { ...caption, legend, layout };
}
