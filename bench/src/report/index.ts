/** The report: a pure function of `results.json`, as one HTML file or as Markdown with SVG charts. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Results } from '../results/schema.js';
import { Measurements } from './measurements.js';
import { outline, TITLE } from './outline.js';
import { renderHtml } from './render/html.js';
import { renderMarkdown } from './render/markdown.js';
import { advice } from './sections/own-workload.js';

export interface Formats {
  readonly html: boolean;
  readonly markdown: boolean;
}

/** The report's files, by relative path. */
export function renderReport(results: Results, formats: Formats): Map<string, string> {
  const document = outline(new Measurements(results));
  const files = formats.markdown ? renderMarkdown(document) : new Map<string, string>();
  if (formats.html) files.set('report.html', renderHtml(TITLE, document));
  return files;
}

export async function writeReport(results: Results, directory: string, formats: Formats): Promise<void> {
  for (const [path, content] of renderReport(results, formats)) {
    const target = join(directory, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, content);
  }
}

/** Which backend to use for a user's own workload, and whether parallelism pays, in plain sentences. */
export function advise(results: Results, workloadId: string): string {
  return advice(new Measurements(results), workloadId);
}
