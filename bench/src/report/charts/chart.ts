import * as Plot from '@observablehq/plot';
import { DOMParser } from 'linkedom';
import { oneLine } from '../document.js';
import { THEME } from './colours.js';

export const WIDE = 720;
export const NARROW = 360;
/** A generous average for the charts' 12 px text. There is no browser here to measure with. */
export const CHARACTER_WIDTH = 6.8;
export const PADDING = 12;
const LINE_HEIGHT = 18;

export interface Key {
  readonly label: string;
  readonly colour: string;
  readonly hollow?: boolean;
}

export interface Caption {
  /** The file name and anchor. Never taken from the results. */
  readonly name: string;
  readonly title: string;
  /** What is measured, and which way is better. */
  readonly subtitle: string;
}

/** Everything below the caption and the legend. */
export type Body = Plot.PlotOptions & { height: number; marginLeft: number; marginTop: number };

export interface Chart extends Caption {
  readonly legend: readonly Key[];
  layout(width: number): Body;
}

// A chart brings its own background, so it is legible even where the page and the system disagree on the theme.
const colours = ({ paper, ink }: typeof THEME.light) =>
  `.chart{background:${paper};color:${ink};--plot-background:${paper}}`;
const STYLE = `${colours(THEME.light)}@media(prefers-color-scheme:dark){${colours(THEME.dark)}}`;

/** A complete SVG document. */
export function drawChart(chart: Chart, width: number): string {
  // An XML document, since an HTML one leaves `<` and `&` unescaped in attributes.
  const document = new DOMParser().parseFromString('<svg/>', 'image/svg+xml');
  const body = chart.layout(width);
  const header = layOutHeader(chart, width);
  const marginTop = body.marginTop + header.height;
  const corner = (x: number, y: number) =>
    ({ facet: 'super', frameAnchor: 'top-left', dx: x - body.marginLeft, dy: y - marginTop }) as const;
  const svg = Plot.plot({
    ...body,
    document,
    width,
    height: body.height + header.height,
    marginTop,
    className: 'chart',
    ariaLabel: oneLine(`${chart.title}. ${chart.subtitle}`),
    marks: [
      body.marks,
      header.texts.map(({ text, x, y, style }) => Plot.text([text], { ...corner(x, y), ...style })),
      header.keys.map(({ colour, hollow, x, y }) =>
        Plot.dot([0], { ...corner(x, y), r: 4, stroke: colour, fill: hollow ? 'none' : colour }),
      ),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('role', 'img');
  svg.setAttribute('font-size', '12');
  svg.querySelector('style')!.textContent = STYLE;
  for (const element of svg.querySelectorAll('g, g *')) roundCoordinates(element);
  return svg.outerHTML;
}

/** Shortens a label that would not fit in `width` pixels. Its end stays, since that often tells two apart. */
export function fit(label: string, width: number): string {
  const characters = [...oneLine(label)];
  const room = Math.floor(width / (CHARACTER_WIDTH * 0.9));
  if (characters.length > room) characters.splice(room - 4, characters.length - room + 1, '…');
  return characters.join('');
}

function layOutHeader({ title, subtitle, legend }: Chart, width: number) {
  const room = width - 2 * PADDING;
  const texts: { text: string; x: number; y: number; style?: Plot.TextOptions }[] = [];
  const keys: (Key & { x: number; y: number })[] = [];
  let y = PADDING;
  for (const [caption, scale, style] of [
    [title, 1.25, { fontSize: 14, fontWeight: 600 }],
    [subtitle, 0.95, { fillOpacity: 0.75 }],
  ] as const) {
    const line = new RegExp(`\\S.{0,${Math.floor(room / CHARACTER_WIDTH / scale)}}(?=\\s|$)|\\S+`, 'gu');
    for (const [text] of oneLine(caption).matchAll(line)) {
      texts.push({ text: fit(text, room * 1.1), x: PADDING, y, style });
      y += LINE_HEIGHT;
    }
  }
  let x = PADDING;
  for (const key of legend) {
    const text = fit(key.label, room - 14);
    const span = text.length * CHARACTER_WIDTH + 26;
    if (x > PADDING && x + span > width) [x, y] = [PADDING, y + LINE_HEIGHT];
    keys.push({ ...key, x: x + 4, y: y + 10 });
    texts.push({ text, x: x + 14, y: y + 5 });
    x += span;
  }
  return { texts, keys, height: y + (legend.length > 0 ? LINE_HEIGHT + 4 : 0) };
}

interface Attributes {
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
}

/** The last bits of `Math.log` and `Math.pow` differ between versions of Node; a tenth of a pixel does not. */
function roundCoordinates(element: Attributes): void {
  for (const name of ['d', 'transform', 'x', 'y', 'x1', 'x2', 'y1', 'y2', 'cx', 'cy', 'width', 'height']) {
    const rounded = element
      .getAttribute(name)
      ?.replace(/-?\d+\.\d+(e-\d+)?(?![\de])/g, (digits) => `${Math.round(Number(digits) * 10 + 1e-6) / 10}`);
    if (rounded) element.setAttribute(name, rounded);
  }
}
