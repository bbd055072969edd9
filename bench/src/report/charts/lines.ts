import * as Plot from '@observablehq/plot';
import { oneLine } from '../document.js';
import { Estimate } from '../estimate.js';
import { type Axis, scaleFor } from './axis.js';
import type { Caption, Chart, Key } from './chart.js';

export interface Series extends Key {
  readonly points: readonly { readonly x: number; readonly estimate: Estimate }[];
  /** Computed, not measured: a dashed line in a band, with no dots. */
  readonly model?: boolean;
  /** The title of the small chart that it goes in, if there are several. */
  readonly panel?: string;
}

export interface LinesOptions extends Caption {
  readonly x: Axis & { readonly label: string };
  readonly y: Axis;
  /** A level to compare with, such as 1×. */
  readonly level?: number;
  /** A position on the x axis to point out. */
  readonly marker?: { readonly x: number; readonly label: string };
}

/** Pixels to allow for each em of a panel's title: the font size, and a margin for wide fonts. */
const TITLE_EM = 15;

/** One line per series, with an interval at each point. */
export function linesChart(options: LinesOptions, all: readonly Series[]): Chart | undefined {
  const { x, y, level, marker } = options;
  const series = all.filter(({ points }) => points.length > 0);
  const points = series.flatMap(({ points }) => points);
  const positions = [...new Set(points.map((point) => point.x))].sort((a, b) => a - b);
  if (positions.length < 2) return undefined;
  const levels = level === undefined ? [] : [level];
  const estimates = [...points.map(({ estimate }) => estimate), ...levels.map(Estimate.exact)];
  const panels = [...new Set(series.flatMap(({ panel }) => panel ?? []))];
  const { scale, axis, clamp } = scaleFor(y, estimates, panels.length > 0 ? 5 : 7);

  function draw({ points, colour, hollow, model }: Series, facet: Plot.MarkOptions): Plot.Markish {
    const data = points.map(({ x, estimate: { value, low, high, bounded } }) => ({
      x,
      y: clamp(value),
      low: clamp(bounded ? low : value),
      high: clamp(bounded ? high : value),
    }));
    const interval = { ...facet, x: 'x', y1: 'low', y2: 'high' };
    const position = { ...facet, x: 'x', y: 'y', stroke: colour };
    const strokeDasharray = model ? '6 4' : hollow ? '2 3' : undefined;
    const line = Plot.line(data, { ...position, strokeWidth: 1.75, strokeDasharray });
    if (model) return [Plot.areaY(data, { ...interval, fill: colour, fillOpacity: 0.12 }), line];
    const fill = hollow ? 'var(--plot-background)' : colour;
    return [
      line,
      Plot.ruleX(data, { ...interval, stroke: colour }),
      Plot.dot(data, { ...position, r: 3.5, fill }),
    ];
  }

  function layout(width: number) {
    const columns = Math.max(Math.min(panels.length, Math.floor(width / 180)), 1);
    const panelWidth = (width - 84) / columns;
    const facetOf = (panel: string | undefined): Plot.MarkOptions => {
      const index = panel === undefined ? -1 : panels.indexOf(panel);
      return index < 0 ? {} : { fx: () => index % columns, fy: () => Math.floor(index / columns) };
    };
    const room = Math.max(Math.floor(panelWidth / 50), 3);
    // Thread counts are ticks themselves; measured sizes are not round, and get the axis's own.
    const own = scaleFor(x, positions.map(Estimate.exact), room).axis.ticks;
    const few = positions.length <= 8 && positions.every((at) => Number.isInteger(at) && at <= 1024);
    const marked = marker && marker.x >= positions[0]! && marker.x <= positions.at(-1)! ? [marker] : [];
    return {
      height: panels.length > 0 ? Math.ceil(panels.length / columns) * 190 + 30 : 280,
      marginTop: panels.length > 0 ? 40 : 24,
      marginBottom: 46,
      marginLeft: 60,
      marginRight: 24,
      y: scale,
      fx: { axis: null, paddingInner: 0.1 },
      fy: { axis: null, paddingInner: 0.38 },
      x: { type: x.log ? ('log' as const) : ('linear' as const), inset: 14 },
      marks: [
        Plot.gridY({ ticks: axis.ticks }),
        Plot.axisY(axis),
        Plot.axisX({
          ticks: few ? positions : own,
          text: x.unit,
          facetAnchor: null,
          label: x.label,
          labelAnchor: 'center',
          labelArrow: false,
          labelOffset: 38,
        }),
        Plot.ruleY(levels, { strokeOpacity: 0.5 }),
        Plot.ruleX(marked, { x: 'x', strokeOpacity: 0.5, strokeDasharray: '2 3' }),
        Plot.text(marked, { x: 'x', text: 'label', frameAnchor: 'top', dy: -12, fillOpacity: 0.75 }),
        panels.map((panel) =>
          Plot.text([oneLine(panel)], {
            ...facetOf(panel),
            frameAnchor: 'top',
            lineAnchor: 'bottom',
            dy: -6,
            lineWidth: panelWidth / TITLE_EM,
          }),
        ),
        series.map((line) => draw(line, facetOf(line.panel))),
      ],
    };
  }

  const legend = series.filter(({ label }, index) => series.findIndex((s) => s.label === label) === index);
  return { ...options, legend, layout };
}
