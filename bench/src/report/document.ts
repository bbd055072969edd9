// The document that both formats are drawn from: a Markdown syntax tree with two more kinds of node.
// Every string enters as a text node, so each renderer escapes it.
import type { BlockContent, Node, Parent, PhrasingContent, TableCell } from 'mdast';
import type { Chart } from './charts/chart.js';

export interface Figure extends Node {
  type: 'figure';
  chart: Chart;
}

export interface Fold extends Parent {
  type: 'fold';
  summary: string;
  children: BlockContent[];
}

declare module 'mdast' {
  interface BlockContentMap {
    figure: Figure;
    fold: Fold;
  }
  interface RootContentMap {
    figure: Figure;
    fold: Fold;
  }
}

/** Absent and empty parts are left out, so a section can say `estimate && paragraph(…)`. */
type Nested<Item> = Item | undefined | false | readonly Nested<Item>[];
export type Inline = Nested<string | PhrasingContent>;
export type Blocks = Nested<BlockContent>;

function flatten<Item>(nested: Nested<Item>): Item[] {
  if (Array.isArray(nested)) return nested.flatMap(flatten<Item>);
  return nested ? [nested as Item] : [];
}

export const blocks = (content: Blocks): BlockContent[] => flatten<BlockContent>(content);

function phrasing(content: Inline): PhrasingContent[] {
  const nodes: PhrasingContent[] = [];
  for (const part of flatten<string | PhrasingContent>(content)) {
    const last = nodes.at(-1);
    if (typeof part !== 'string') nodes.push(part);
    else if (last?.type === 'text') last.value += oneLine(part);
    else nodes.push({ type: 'text', value: oneLine(part) });
  }
  const last = nodes.at(-1);
  if (last?.type === 'text') last.value = last.value.trimEnd();
  return nodes;
}

/** Line breaks would end a table row, and XML refuses most control characters. */
export function oneLine(text: string): string {
  return text.toWellFormed().replace(/[\p{Cc}\uFFFE\uFFFF ]+/gu, ' ');
}

export const strong = (...content: Inline[]): PhrasingContent => ({
  type: 'strong',
  children: phrasing(content),
});

/** A quiet remark. It has a line of its own. */
export const remark = (...content: Inline[]): PhrasingContent => ({
  type: 'emphasis',
  children: phrasing(content),
  data: { hName: 'small' },
});

export const code = (value: string): PhrasingContent => ({ type: 'inlineCode', value: oneLine(value) });

export function badge(label: string, tone: 'good' | 'bad' | 'open'): PhrasingContent {
  return { ...strong(label), data: { hProperties: { className: ['badge', tone] } } };
}

export const paragraph = (...content: Inline[]): BlockContent => ({
  type: 'paragraph',
  children: phrasing(content),
});

/** A caveat, set apart from the text. */
export const note = (...content: Inline[]): BlockContent => ({
  type: 'blockquote',
  children: [paragraph(content)],
});

export const listing = (value: string, lang?: string): BlockContent => ({ type: 'code', value, lang });

export function bullets(items: readonly Inline[]): Blocks {
  const children = items
    .filter((item) => phrasing(item).length > 0)
    .map((item) => ({ type: 'listItem' as const, spread: false, children: [paragraph(item)] }));
  return children.length > 0 && { type: 'list', spread: false, children };
}

/** Columns with nothing in them are left out. */
export function table(head: readonly string[], rows: readonly (readonly Inline[])[]): Blocks {
  const columns = [...head.keys()].filter((column) => rows.some((row) => phrasing(row[column]).length > 0));
  const cell = (row: readonly Inline[], column: number): TableCell => ({
    type: 'tableCell',
    children: phrasing(row[column]),
    data: { hProperties: { dataLabel: head[column] } },
  });
  const children = [head, ...rows].map((row) => ({
    type: 'tableRow' as const,
    children: columns.map((column) => cell(row, column)),
  }));
  return rows.length > 0 && { type: 'table', children };
}

export const figure = (chart: Chart | undefined): Blocks => chart && { type: 'figure', chart };

export function fold(summary: string, ...content: Blocks[]): Blocks {
  const children = blocks(content);
  return children.length > 0 && { type: 'fold', summary: oneLine(summary), children };
}

/** A heading and its content, or nothing if there is no content. */
export function section(depth: 1 | 2 | 3, title: string, ...content: Blocks[]): Blocks {
  const body = blocks(content);
  return body.length > 0 && [{ type: 'heading', depth, children: phrasing(title) }, body];
}
