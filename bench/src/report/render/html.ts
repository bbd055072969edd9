import type { Element } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { h } from 'hastscript';
import type { BlockContent, Heading, Table, Text } from 'mdast';
import { defaultHandlers, type Handlers, toHast } from 'mdast-util-to-hast';
import { drawChart, NARROW, WIDE } from '../charts/chart.js';
import type { Figure, Fold } from '../document.js';
import { STYLESHEET } from './stylesheet.js';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** An interval, a range, or a number and its unit. */
const UNBREAKABLE = /(\([−\d][^()]{2,22}\)|[≥≤] [\d.,]+(?: [nµm]?s)?|[\d.]+× to [\d.]+×|[\d.]+ [nµm]?s\b)/u;

/** One page with no script and nothing to fetch. */
export function renderHtml(title: string, document: readonly BlockContent[]): string {
  const links: Element[] = [];
  const handlers: Handlers = {
    // A chart is laid out twice, because shrinking the wide one would make its text too small for a phone.
    figure: (_, { chart }: Figure) =>
      h('figure', { id: chart.name }, [
        h('.wide', [{ type: 'raw', value: drawChart(chart, WIDE) }]),
        h('.narrow', [{ type: 'raw', value: drawChart(chart, NARROW) }]),
      ]),
    fold: (state, node: Fold) => h('details', h('summary', node.summary), state.all(node)),
    text: (_, { value }: Text) =>
      value
        .split(UNBREAKABLE)
        .map((part, index) => (index % 2 ? h('span.figure', part) : { type: 'text', value: part })),
    table: (state, node: Table) => h('.table', defaultHandlers.table(state, node)),
    heading(state, node: Heading) {
      if (node.depth !== 2) return defaultHandlers.heading(state, node);
      const id = `section-${links.length + 1}`;
      links.push(h('a', { href: `#${id}` }, state.all(node)));
      return h('h2', { id }, state.all(node));
    },
  };
  const content = toHast({ type: 'root', children: [...document] }, { handlers });
  const page = h('html', { lang: 'en' }, [
    h('head', [
      h('meta', { charset: 'utf-8' }),
      h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
      h('meta', { httpEquiv: 'Content-Security-Policy', content: POLICY }),
      h('title', title),
      h('style', STYLESHEET),
    ]),
    h('body', h('main', content), h('nav', { ariaLabel: 'Contents' }, links)),
  ]);
  // The only raw nodes are the charts above, whose text the SVG serialiser has escaped.
  return `<!doctype html>\n${toHtml(page, { allowDangerousHtml: true })}\n`;
}
