import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readResults } from '../src/results/file.js';

const folder = mkdtempSync(join(tmpdir(), 'skua bench '));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a command as npm would for a user who is in `folder`. */
function npm(script, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [`bench/dist/${script}.js`, ...args], {
    cwd: join(import.meta.dirname, '../..'),
    env: { ...process.env, INIT_CWD: folder },
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

const start = (...args) => npm('start', '--profile', 'smoke', '--out', 'out', ...args);
const write = (name, text) => writeFileSync(join(folder, name), text);
const cellsOf = () => readResults(join(folder, 'out/results.json')).cells;

function expectRefusal({ status, output }, message) {
  expect(output).toMatch(message);
  expect(output).not.toMatch(/^\s+at /m);
  expect(status).toBe(1);
}

describe('flags', () => {
  test.each([
    [['--wrokloads', 'fib'], /unknown option[\s\S]*--workloads[\s\S]*--threads/],
    [['--workloads', 'fibb'], /no workload "fibb"[\s\S]*uts-t3/],
    [['--backends', 'sba'], /no backend "sba".*sab, native, mutex/],
    [['--contenders', 'pisina'], /no contender "pisina".*piscina/],
    [['--profile', 'fast'], /smoke, quick, full/],
    [['--threads', '1,0'], /whole number/],
    [['--task', 'fib'], /need a file/],
  ])('%j is refused with the valid choices', (args, message) => expectRefusal(start(...args), message));

  test('choose the cells, which can be updated and redrawn', () => {
    const run = start('-w', 'fib-30', '-b', 'mutex', '-t', '2', '--no-report');
    expect(run.output).toMatch(/fib-30[\s\S]*mutex ×2/);
    expect(run.status).toBe(0);
    expect(cellsOf().map(({ contender }) => contender)).toEqual(['sequential', 'mutex', 'mutex-eager']);
    expect(cellsOf()[1].runs[0]).toMatchObject({
      cpuMs: expect.any(Number),
      peakRssBytes: expect.any(Number),
      metrics: { steals: expect.any(Number), parks: expect.any(Number) },
    });

    expect(start('-w', 'chain', '-c', 'sab', '--update', 'out/results.json', '--no-report').status).toBe(0);
    expect(cellsOf().map(({ workload }) => workload)).toEqual([
      'fib-30',
      'fib-30',
      'fib-30',
      'chain',
      'chain',
    ]);

    expect(npm('redraw', 'out/results.json', '--out', 'again').status).toBe(0);
    expect(existsSync(join(folder, 'again/report.html'))).toBe(true);
  });
});

test.each([
  ['cut short', '{"version":1,', /Cannot read .*bad\.json as UTF-8 JSON/],
  ['newer', '{"version":99}', /format 99.*Update Skua/],
  [
    'of another shape',
    '{"version":1,"profile":"quick","startedAt":3}',
    /not a Skua results file[\s\S]*startedAt/,
  ],
])('a results file that is %s is refused', (_, text, message) => {
  write('bad.json', text);
  expectRefusal(npm('redraw', 'bad.json'), message);
});

describe("a user's workload", () => {
  test('runs from any folder, and ends in advice', () => {
    write('primes.ts', readFileSync(join(import.meta.dirname, '../examples/primes.ts')));
    const { status, output } = start('./primes.ts', '-b', 'sab', '-t', '1,2', '--no-report');
    expect(output).toMatch(/parallelism/i);
    expect(status).toBe(0);
    expect(cellsOf().map((cell) => `${cell.contender} ${cell.threads} ${cell.status}`)).toEqual([
      'sequential 1 ok',
      'sab 1 ok',
      'sab 2 ok',
    ]);
  });

  test("finds the files beside each of its modules, and in the user's folder", () => {
    mkdirSync(join(folder, 'app/lib'), { recursive: true });
    for (const place of ['.', 'app', 'app/lib']) write(`${place}/data.txt`, place);
    write('app/lib/url.ts', `export const url: URL = new URL('data.txt', import.meta.url);`);
    write('app/lib/path.cjs', `exports.path = __dirname + '/data.txt';`);
    write(
      'app/reads.ts',
      `import { readFileSync } from 'node:fs';
      import { path } from './lib/path.cjs';
      import { url } from './lib/url.js';
      export function main() {
        const files = ['data.txt', import.meta.dirname + '/data.txt', url, path];
        throw new Error(files.map((file) => readFileSync(file)).join());
      }`,
    );
    expectRefusal(start('app/reads.ts'), 'without a pool: .,app,app/lib,app/lib');
  });

  test('fails where the answers disagree', () => {
    write(
      'where.ts',
      `import { isMainThread } from 'node:worker_threads'; export const at = (n: number) => [n, isMainThread];`,
    );
    const run = start('where.ts', '--task', 'at', '--args', '[3]', '-b', 'sab', '-t', '1', '--no-report');
    expectRefusal(run, 'wrong answer [ 3, false ]: sequential gives [ 3, true ]');
  });

  test.each([
    ['a syntax error', 'export function main( {', /does not compile[\s\S]*broken\.ts:1/],
    ['a syntax error after import.meta', 'import.meta.url(', /does not compile[\s\S]*broken\.ts:1/],
    ['a missing import', `export { main } from './absent.js';`, /Could not resolve "\.\/absent\.js"/],
    ['an import that Skua lacks', `export * from 'skua/sba';`, /Skua has no module "skua\/sba"/],
    ['CommonJS exports', 'module.exports = { main() {} };', /It has no ES module exports/],
    ['no main', 'export function fib() {}', /does not export "main"\. It exports fib\..*--task/],
    ['a main that is no function', 'export const main = 3;', /"main" is not a function/],
    [
      'a throw while loading',
      `export function main() {} throw new Error('no config');`,
      /while loading: no config/,
    ],
    [
      'a task that throws',
      `export function main() { throw new Error('bad input'); }`,
      /without a pool: bad input/,
    ],
    ['an unsteady answer', 'export const main = () => Math.random();', /answer changed between iterations/],
  ])('with %s is refused with the cause', (_, source, message) => {
    write('broken.ts', source);
    expectRefusal(start('broken.ts'), message);
  });

  test('that does not exist is named in full', () => {
    expectRefusal(start('absent.ts'), `There is no file ${join(folder, 'absent.ts')}`);
  });
});
