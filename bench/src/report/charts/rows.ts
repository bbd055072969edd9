import * as Plot from '@observablehq/plot';
import { Estimate } from '../estimate.js';
import { type Axis, scaleFor } from './axis.js';
import { type Caption, CHARACTER_WIDTH, type Chart, fit, type Key, PADDING } from './chart.js';

export interface Row extends Key {
  /** A heading shared by adjacent rows. */
  readonly group?: string;
  readonly estimate: Estimate;
  /** Where the bar starts, if not at the chart's baseline. */
  readonly from?: number;
  /** What to print beside the bar, if not the value. */
  readonly text?: string;
}

export interface RowsOptions extends Caption, Axis {
  /** Where bars start. Without one, a log scale has no natural origin, and rows are dots. */
  readonly baseline?: number;
  readonly legend?: readonly Key[];
}

const ROW_HEIGHT = 19;

/** One labelled bar or dot per row, with its interval. */
export function rowsChart(options: RowsOptions, all: readonly Row[]): Chart | undefined {
  const { unit, log, baseline = log ? undefined : 0, legend = [] } = options;
  const rows = all
    .filter(({ estimate }) => !log || estimate.value > 0)
    .map((row) => ({ ...row, from: row.from ?? baseline, text: row.text ?? unit(row.estimate.value) }));
  if (rows.length === 0) return undefined;
  const widest = (texts: string[]) => Math.max(...texts.map((text) => text.length)) * CHARACTER_WIDTH;

  function layout(width: number) {
    const labelWidth = widest(rows.map(({ label }) => label)) + 12;
    const labelsAbove = labelWidth > width * 0.42;
    const marginLeft = PADDING + (labelsAbove ? 8 : labelWidth);
    const marginRight = PADDING + widest(rows.map(({ text }) => text)) + 4;
    const origins = rows.flatMap(({ from }) => (from === undefined ? [] : [Estimate.exact(from)]));
    const ticks = Math.max(3, Math.floor((width - marginLeft - marginRight) / 55));
    const { scale, axis, clamp } = scaleFor(
      options,
      [...rows.map(({ estimate }) => estimate), ...origins],
      ticks,
    );

    let lines = 0;
    const headings: { text: string; y: number }[] = [];
    const placed = rows.map((row, index) => {
      if (row.group && row.group !== rows[index - 1]?.group) {
        lines += index > 0 ? 0.45 : 0;
        headings.push({ text: fit(row.group, (width - 2 * PADDING) * 0.92), y: lines++ });
      }
      const labelY = labelsAbove ? lines + 0.25 : lines;
      if (labelsAbove) lines++;
      const { value, low, high } = row.estimate;
      return { ...row, labelY, y: lines++, x: clamp(value), low: clamp(low), high: clamp(high) };
    });
    type Placed = (typeof placed)[number];
    const bars = placed.filter(({ from }) => from !== undefined);
    const dots = placed.filter(({ from }) => from === undefined);
    const bounded = placed.filter(({ estimate }) => estimate.bounded);
    const fill = ({ hollow }: Placed) => (hollow ? 0.25 : 1);
    const halo = { fill: 'currentColor', stroke: 'var(--plot-background)', strokeWidth: 4 };
    const left = { frameAnchor: 'left', dx: PADDING - marginLeft, ...halo } as const;
    const paint = { fill: 'colour', fillOpacity: fill, stroke: 'colour' };
    const label = (row: Placed) => fit(row.label, width - 2 * PADDING);

    return {
      height: Math.round(lines * ROW_HEIGHT) + 38,
      marginTop: 8,
      marginBottom: 30,
      marginLeft,
      marginRight,
      x: scale,
      y: { domain: [lines - 0.4, -0.6], axis: null },
      color: { type: 'identity' as const },
      opacity: { type: 'identity' as const },
      marks: [
        Plot.gridX({ ticks: axis.ticks }),
        Plot.axisX(axis),
        baseline === undefined ? null : Plot.ruleX([baseline], { strokeOpacity: 0.5 }),
        Plot.rect(bars, { x1: 'from', x2: 'x', y1: ({ y }) => y - 0.3, y2: ({ y }) => y + 0.3, ...paint }),
        Plot.dot(dots, { x: 'x', y: 'y', r: 5, ...paint }),
        Plot.ruleY(bounded, { x1: 'low', x2: 'high', y: 'y', strokeWidth: 1.25 }),
        Plot.text(headings, { y: 'y', text: 'text', fontWeight: 600, ...left }),
        Plot.text(placed, { y: 'labelY', text: label, ...left }),
        Plot.text(placed, { y: 'y', text: 'text', frameAnchor: 'right', dx: marginRight - PADDING }),
      ],
    };
  }

  return { ...options, legend, layout };
}
