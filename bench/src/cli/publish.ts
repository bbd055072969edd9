import { join } from 'node:path';
import { writeResults } from '../results/file.js';
import type { Results } from '../results/schema.js';
import { DOCS } from './program.js';

export async function publishReport(results: Results, out: string, docs = false): Promise<void> {
  const { writeReport } = await import('../report/index.js');
  await writeReport(results, out, { html: true, markdown: false });
  console.log(`Report: ${join(out, 'report.html')}`);
  if (!docs) return;
  writeResults(join(DOCS, 'results.json'), results);
  await writeReport(results, DOCS, { html: false, markdown: true });
  console.log(`Report: ${join(DOCS, 'report.md')}`);
}
