/** The report: a pure function of `results.json`, as one HTML file or as Markdown with SVG charts. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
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

/** Writes `report.html`, or `report.md` and the folder `charts`, which it replaces. */
export async function writeReport(results: Results, directory: string, formats: Formats): Promise<void> {
  const files = renderReport(results, formats);
  // A chart that these results do not give would otherwise stay, with an earlier run's figures.
  if (formats.markdown) await rm(join(directory, 'charts'), { recursive: true, force: true });
  for (const [path, content] of files) {
    const target = join(directory, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, content);
  }
}

/** Which backend to use for a user's own workload, and whether parallelism pays, in plain sentences. */
export function advise(results: Results, workloadId: string): string {
  return advice(new Measurements(results), workloadId);
}
