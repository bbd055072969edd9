import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { measure } from '../src/measure/measure.js';
import { resultsSchema } from '../src/results/schema.js';
import { updateResults } from '../src/results/update.js';
import { runSuite } from '../src/runner/run.js';

/** A job whose process runs `body` for each of its workloads, with `id` and `print` in scope. */
function job(contender, body, workloads = ['first', 'second'], threads = 1) {
  const script = `for (const id of process.argv.slice(1)) {
    const print = (fields) => require('fs').writeSync(1, JSON.stringify({ workload: id, threads: ${threads}, samples: [process.pid], ...fields }) + '\\n');
    ${body}
  }`;
  return {
    contender,
    cells: workloads.map((workload) => ({ workload, threads })),
    launch: (cells) => ({
      file: process.execPath,
      args: ['-e', script, ...cells.map((cell) => cell.workload)],
    }),
  };
}

async function run(jobs, { processes = 1, answer, ...options } = {}) {
  const suite = {
    workloads: ['first', 'second'].map((id) => ({
      id,
      group: 'g',
      title: id,
      description: '',
      ops: 1,
      unit: 'op',
      answer,
    })),
    contenders: jobs.map(({ contender: id }) => ({
      id,
      label: id,
      kind: 'peer',
      language: 'C',
      settings: '',
    })),
    jobs,
    versions: {},
  };
  const defaults = {
    profile: { name: 'smoke', processes },
    timeoutMs: 50_000,
    signal: new AbortController().signal,
  };
  return resultsSchema.parse(await runSuite(suite, { ...defaults, ...options }));
}

const outcomes = ({ cells }) =>
  cells.map((cell) => `${cell.workload} ${cell.contender} ${cell.reason ?? cell.status}`);

describe('the runner', () => {
  test('gives each cell a run from each process, and passes over what tasks log', async () => {
    const { cells, complete } = await run([job('a', `console.log('{ a: 1 }'); print({ answer: 7 })`)], {
      processes: 3,
    });
    expect(complete).toBe(true);
    expect(cells.map(({ runs }) => runs.length)).toEqual([3, 3]);
  });

  test('stops after two rounds when a third would pass the budget', async () => {
    const profile = { name: 'quick', processes: 3, budgetSeconds: 0 };
    const { cells, complete } = await run([job('a', 'print({ answer: 7 })', ['first'])], { profile });
    expect([cells[0].runs.length, complete]).toEqual([2, true]);
  });

  test('fails a cell that misses the known answer', async () => {
    const results = await run([job('a', `print({ answer: id === 'first' ? 7 : 8 })`)], { answer: '7' });
    expect(outcomes(results)).toEqual(['first a ok', 'second a wrong answer 8: the known one is 7']);
  });

  test('holds contenders to the sequential answer where none is known', async () => {
    const results = await run([
      job('a', 'print({ answer: 1 })', ['first']),
      job('sequential', 'print({ answer: 2 })', ['first']),
    ]);
    expect(outcomes(results)).toEqual(['first a wrong answer 1: sequential gives 2', 'first sequential ok']);
  });

  test('fails a cell whose answer differs from process to process', async () => {
    const results = await run([job('a', 'print({ answer: process.pid })', ['first'])], { processes: 2 });
    expect(results.cells[0].reason).toMatch(/changed between processes/);
  });

  test("blames a crash on its own cell, and still runs the job's others", async () => {
    const results = await run([
      job('a', `if (id === 'first') throw new Error('no luck'); print({ answer: 1 })`),
    ]);
    expect(outcomes(results)).toEqual([
      expect.stringMatching(/^first a .*code 1.*Error: no luck$/),
      'second a ok',
    ]);
  });

  test('stops a cell that hangs', async () => {
    const results = await run([job('a', 'for (;;);', ['first'])], { timeoutMs: 200 });
    expect(results.cells).toMatchObject([
      { status: 'failed', reason: expect.stringContaining('within 0.2 s') },
    ]);
  });

  test('keeps the rows of a missing toolchain or program, with no path of the checkout', async () => {
    const results = await run([
      { ...job('a', '', ['first']), launch: { missing: 'Install Go.' } },
      { ...job('b', '', ['first']), launch: () => ({ file: `${import.meta.dirname}/absent`, args: [] }) },
    ]);
    expect(results.cells).toMatchObject([
      { status: 'missing', reason: 'Install Go.' },
      { status: 'failed', reason: 'spawn bench/test/absent ENOENT' },
    ]);
  });

  test('labels more threads than cores', async () => {
    const { cells } = await run([
      job('a', 'print({ answer: 1 })', ['first']),
      job('b', 'print({ answer: 1 })', ['first'], 9999),
    ]);
    expect(cells.map(({ oversubscribed }) => oversubscribed)).toEqual([false, true]);
  });

  test('keeps the finished cells when it is interrupted', async () => {
    const interruption = new AbortController();
    const jobs = ['a', 'b'].map((name) => job(name, 'print({ answer: 1 })'));
    const results = await run(jobs, { signal: interruption.signal, onProgress: () => interruption.abort() });
    expect(results.complete).toBe(false);
    expect(results.cells.map(({ status }) => status)).toEqual(['ok', 'ok']);
  });

  test('an update replaces the cells that it measured and no others', async () => {
    const earlier = await run([job('a', `print({ error: 'old' })`)]);
    const fresh = await run([job('a', 'print({ answer: 1 })', ['second'])]);
    expect(outcomes(updateResults(earlier, fresh, 1))).toEqual(['first a old', 'second a ok']);
    expect(outcomes(updateResults(earlier, { ...fresh, complete: false }, 2))).toEqual([
      'first a old',
      'second a old',
    ]);
  });
});

describe('a measurement', () => {
  test('checks the answer of every timed iteration', async () => {
    let turn = 0;
    // The second iteration uses up the time, of which the first needs next to none.
    const timeMs = 2000;
    const run = () => (++turn === 2 ? setTimeout(timeMs, 'wrong') : 'right');
    const answer = (result) => result;
    await expect(measure({ run, answer, warmMs: 0, timeMs })).rejects.toThrow('right, then wrong');
  });

  test('reports counters for one iteration, without the warm-up', async () => {
    let steals = 0;
    const run = () => {
      steals += 3;
    };
    const { metrics } = await measure({ run, counters: () => ({ steals }), warmMs: 2, timeMs: 2 });
    expect(metrics).toEqual({ steals: 3 });
  });
});
