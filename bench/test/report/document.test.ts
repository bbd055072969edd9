import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderReport } from '../../dist/report/index.js';
import { readResults } from '../../dist/results/file.js';
import { cell, everyCell, filesOf, markdownOf, results, row, timeline } from './made-up.js';

const NONSENSE = /NaN|undefined|Infinity|\[object/;
const headings = (markdown) => markdown.match(/(?<=^## ).*/gm) ?? [];

test('the full profile plans a cell for every claim, goal and chart', () => {
  const files = filesOf(results(everyCell(), { timeline }));
  const markdown = files.get('report.md');
  expect(headings(markdown).slice(0, 2)).toEqual(['Which backend to import', 'Verdicts']);
  expect(markdown.match(/.*not measure.*/gi)).toBeNull();
  const charts =
    `headline waterfall waterfall-empty-step step-cost scaling fork-overhead task-size load-balance
    projection timeline calls languages`.split(/\s+/);
  expect(markdown.match(/(?<=\]\()charts\/.*\.svg/g)).toEqual(charts.map((name) => `charts/${name}.svg`));
  for (const [path, content] of files) expect(content, path).not.toMatch(NONSENSE);
});

test('the same results give the same bytes', () => {
  const file = results(everyCell(), { timeline });
  expect(filesOf(structuredClone(file))).toEqual(filesOf(file));
});

test('any part of a run, down to one process and counts of zero, gives a report that makes sense', () => {
  const cells = everyCell();
  const zeroed = (run) => ({
    ...run,
    metrics: Object.fromEntries(Object.keys(run.metrics).map((name) => [name, 0])),
  });
  fc.assert(
    fc.property(
      fc.shuffledSubarray(cells),
      fc.integer({ min: 1, max: 3 }),
      fc.boolean(),
      (some, processes, zero) => {
        const cut = some.map((cell) => ({
          ...cell,
          runs: cell.runs.slice(0, processes).map((run) => (zero ? zeroed(run) : run)),
        }));
        for (const [path, content] of renderReport(results(cut), { markdown: true })) {
          expect(
            content.split('\n').find((line) => NONSENSE.test(line)),
            path,
          ).toBeUndefined();
        }
      },
    ),
    { seed: 1, numRuns: 8, endOnFailure: true },
  );
});

test('an interrupted run says so, and has only the sections that it measured', () => {
  const cells = [cell('fib', 'sab', 2, 10), cell('fib', 'mutex', 2, 20)];
  const markdown = markdownOf(results(cells, { complete: false }));
  expect(markdown).toContain('interrupted');
  expect(headings(markdown)).toEqual(['Which backend to import', 'Method and environment']);
  expect(markdownOf(results([], { complete: false }))).toContain('Nothing was measured');
});

test('a failed or missing contender keeps its row, with the reason', () => {
  const markdown = markdownOf(
    results([
      cell('fib', 'rayon', 2, 1, { status: 'missing', reason: 'Install Rust.', runs: [] }),
      cell('fib', 'piscina', 2, 1, { status: 'failed', reason: 'Wrong answer:\n7', runs: [] }),
    ]),
  );
  expect(row(markdown, 'Install Rust.')).toContain('| Rayon | missing |');
  expect(row(markdown, 'Wrong answer: 7')).toContain('| piscina | failed |');
});

test('oversubscribed rows are labelled, and the A/A pair gives the noise floor', () => {
  const markdown = markdownOf(
    results([
      cell('fib', 'sab', 2, 100),
      cell('fib', 'sab-again', 2, 104),
      cell('fib', 'sab', 8, 90, { oversubscribed: true }),
    ]),
  );
  expect(markdown).toMatch(/\| sab \| 2 \|[\s\S]*\| sab \| 8 † \|[\s\S]*† More threads were busy/);
  expect(markdown).toMatch(/Noise floor.* up to 4%[\s\S]*2 threads \| 1\.04× /);
});

test('the timeline counts nested tasks once', () => {
  expect(markdownOf(results([], { timeline }))).toContain('In 100 µs, 2 workers made 1 steal and spent 75% ');
});

test('docs/report.md and its charts are what docs/results.json generates', (context) => {
  const docs = (path) => fileURLToPath(new URL(`../../../docs/${path}`, import.meta.url));
  const published = existsSync(docs('results.json')) || existsSync(docs('report.md'));
  context.skip(!published && process.env.SKUA_REQUIRE_ALL !== '1', 'no report is published under docs/');
  const paths = ['report.md', ...readdirSync(docs('charts')).map((name) => `charts/${name}`)];
  const committed = new Map(
    paths.map((path) => [path, readFileSync(docs(path), 'utf8').replaceAll('\r\n', '\n')]),
  );
  const generated = renderReport(readResults(docs('results.json')), { markdown: true });
  const stale = [...new Set([...paths, ...generated.keys()])].filter(
    (path) => committed.get(path) !== generated.get(path),
  );
  expect(stale, 'run "npm run report -- docs/results.json --docs"').toEqual([]);
});
