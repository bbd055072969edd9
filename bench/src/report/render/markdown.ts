import { toHtml } from 'hast-util-to-html';
import { h } from 'hastscript';
import type { BlockContent } from 'mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { defaultHandlers, toMarkdown } from 'mdast-util-to-markdown';
import { drawChart, WIDE } from '../charts/chart.js';
import { oneLine } from '../document.js';

/** `report.md` and the charts that it links, by path. */
export function renderMarkdown(document: readonly BlockContent[]): Map<string, string> {
  const charts = new Map<string, string>();

  function lower(node: BlockContent): BlockContent[] {
    if (node.type === 'figure') {
      const url = `charts/${node.chart.name}.svg`;
      charts.set(url, `${drawChart(node.chart, WIDE)}\n`);
      return [{ type: 'paragraph', children: [{ type: 'image', url, alt: oneLine(node.chart.title) }] }];
    }
    if (node.type !== 'fold') return [node];
    return [
      { type: 'html', value: `<details>${toHtml(h('summary', node.summary))}` },
      ...node.children.flatMap(lower),
      { type: 'html', value: '</details>' },
    ];
  }

  const markdown = toMarkdown(
    { type: 'root', children: document.flatMap(lower) },
    {
      bullet: '-',
      handlers: { emphasis: (...context) => `<br>${defaultHandlers.emphasis(...context)}` },
      extensions: [gfmToMarkdown({ tablePipeAlign: false })],
      // GitHub reads text between dollar signs as mathematics.
      unsafe: [{ character: '$', inConstruct: 'phrasing' }],
    },
  );
  return new Map([['report.md', markdown], ...charts]);
}
