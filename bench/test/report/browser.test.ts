import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import { writeReport } from '../../dist/report/index.js';
import { cell, everyCell, ownWorkload, results, timeline } from './made-up.js';

const executablePath =
  process.env.SKUA_CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
const skipped = !executablePath && process.env.SKUA_REQUIRE_ALL !== '1';
const REMEDY = 'install Chromium on PATH, or set SKUA_CHROMIUM to a browser';
if (skipped) process.stderr.write(`Skipped the report's browser tests: ${REMEDY}.\n`);

const NAMES = [
  '<img src=x> & <b>bold</b>',
  '</svg></details><script>',
  '*a* | `b` [c](d) &amp; \\',
  '"$x$" 日本語 🐦 0.123456',
];

/** Runs in the page. Gives the texts that are cut short or touch another. */
function crowded(texts) {
  const touch = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const boxes = texts.map((text) => text.getBoundingClientRect());
  return texts
    .map((text) => text.textContent)
    .filter(
      (text, at) => text.includes('…') || boxes.some((box, other) => other !== at && touch(box, boxes[at])),
    );
}

describe.skipIf(skipped)('in a browser', () => {
  let browser: Browser;
  let folder: string;
  let charts: string[];

  beforeAll(async () => {
    if (!executablePath) throw new Error(`No browser was found: ${REMEDY}.`);
    folder = await mkdtemp(join(tmpdir(), 'skua report '));
    const names = [...NAMES, 'a bell \u0007 and half a pair \ud83d'];
    const own = names.flatMap((name) => [cell(name, 'sequential', 1, 20), cell(name, 'sab', 2, 10)]);
    const file = results([...everyCell(), ...own], { timeline, workloads: names.map(ownWorkload) });
    await writeReport(file, folder, { html: true, markdown: true });
    charts = await readdir(join(folder, 'charts'));
    browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
  }, 60_000);

  afterAll(async () => {
    await browser?.close();
    if (folder) await rm(folder, { recursive: true });
  }, 60_000);

  const url = (path) => pathToFileURL(join(folder, path)).href;

  async function expectNamesAsText(page) {
    const headings = await page.locator('h2').allTextContents();
    const cells = await page.locator('td').allTextContents();
    for (const name of NAMES) {
      expect(headings).toContain(`Your workload: ${name}`);
      expect(cells).toContain(name);
    }
    expect(await page.locator('img[src=x], b, h2 em, script, a[href=d]').count()).toBe(0);
  }

  test.each([
    ['desktop', 1280, 'light', 'rgb(255, 255, 255)'],
    ['phone', 375, 'dark', 'rgb(13, 17, 23)'],
  ])('the page draws every chart offline on a %s', async (_, width, colorScheme, paper) => {
    const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme, offline: true });
    const fetched = [];
    page.on('request', (request) => fetched.push(request.url()));
    await page.goto(url('report.html'));
    await page
      .locator('details:has(figure)')
      .evaluateAll((folds) => folds.map((fold) => fold.toggleAttribute('open')));

    const drawn = await page.locator('figure svg:visible').evaluateAll((svgs) =>
      svgs.map((svg) => {
        const frame = svg.getBoundingClientRect();
        const outside = (text) => {
          const { left, right } = text.getBoundingClientRect();
          return left < frame.left - 1 || right > frame.right + 1;
        };
        const marks = [...svg.querySelectorAll('rect, [aria-label=line] path, circle[r="5"]')];
        return {
          hasMarks: marks.some((mark) => mark.getBoundingClientRect().width > 8),
          legible: frame.width / svg.viewBox.baseVal.width > 0.9,
          clipped: [...svg.querySelectorAll('text')].filter(outside).map((text) => text.textContent),
          paper: getComputedStyle(svg).backgroundColor,
        };
      }),
    );
    expect(drawn).toEqual(charts.map(() => ({ hasMarks: true, legible: true, clipped: [], paper })));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    expect(await page.locator('#scaling text:visible').evaluateAll(crowded)).toEqual([]);
    expect(fetched).toEqual([url('report.html')]);
    await expectNamesAsText(page);
  });

  test('the Markdown keeps odd names as text', async () => {
    const page = await browser.newPage({ offline: true });
    const markdown = await readFile(join(folder, 'report.md'), 'utf8');
    await page.setContent(
      micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] }),
    );
    await expectNamesAsText(page);
  });

  test('each chart is a well-formed SVG file that keeps odd names as text', async () => {
    const page = await browser.newPage({ offline: true });
    const texts = [];
    for (const chart of charts) {
      await page.goto(url(`charts/${chart}`));
      expect(await page.locator('parsererror, script, img, b').count(), chart).toBe(0);
      texts.push(...(await page.locator('text').allTextContents()));
    }
    expect(texts).toEqual(expect.arrayContaining(NAMES));
  });
});
