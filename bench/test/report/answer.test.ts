import { describe, expect, test } from 'vitest';
import { advise } from '../../dist/report/index.js';
import { cell, markdownOf, ownWorkload, results, row } from './made-up.js';

const timed = (workload, times, options) =>
  Object.entries(times).map(([id, ms]) => cell(workload, id, id === 'sequential' ? 1 : 2, ms, options));

describe('the backend to import', () => {
  test.each(['sab', 'native', 'mutex'])('is %s when that wins', (winner) => {
    const markdown = markdownOf(results(timed('fib', { sab: 20, native: 20, mutex: 20, [winner]: 10 })));
    expect(markdown).toContain(`**Import \`skua/${winner}\`**. It is the fastest overall`);
  });

  test('is sab when the intervals cannot separate it from the fastest', () => {
    const markdown = markdownOf(results(timed('fib', { sab: 10.1, native: 10, mutex: 30 }, { spread: 1.1 })));
    expect(markdown).toMatch(/Import `skua\/sab`.*do not separate native and sab/);
  });

  test('can differ by the kind of work', () => {
    const cells = [...timed('fib', { sab: 10, mutex: 40 }), ...timed('burst-number', { sab: 12, mutex: 10 })];
    const markdown = markdownOf(results(cells));
    expect(markdown).toMatch(/Import `skua\/sab`.*For calls from the main thread, `skua\/mutex` is faster/);
    expect(row(markdown, 'Calls from the main thread')).toContain('| `mutex` | 1.2× (');
  });

  test('is not chosen from one candidate', () => {
    expect(markdownOf(results(timed('fib', { mutex: 10 })))).toContain('Only `skua/mutex` was measured');
  });
});

describe('a user’s own workload', () => {
  const own = (cells) => results(cells, { workloads: [ownWorkload('mine')] });

  test.each([
    [{ sequential: 100, sab: 60, native: 50 }, /^Parallelism pays: skua\/native on 2 threads runs at 2× /],
    [
      { sequential: 100, sab: 200, mutex: 400 },
      /^Parallelism does not pay: .*0.5× .* is skua\/sab: mutex takes 2×/,
    ],
    [{ sequential: 100, sab: 100 }, /^This run cannot tell whether parallelism pays/],
    [{ sequential: 100 }, /^No backend finished/],
  ])('gets its answer first: %o', (times, advice) => {
    const file = own(timed('mine', times));
    expect(advise(file, 'mine')).toMatch(advice);
    expect(markdownOf(file).match(/^## .*/m)[0]).toBe('## Your workload: mine');
  });

  test('is judged on several threads, even when one thread is its fastest setting', () => {
    const cells = [...timed('mine', { sequential: 100, sab: 400 }), cell('mine', 'sab', 1, 100)];
    expect(advise(own(cells), 'mine')).toMatch(
      /^Parallelism does not pay: skua\/sab on 2 threads runs at 0.25×/,
    );
  });

  test('is told of a backend that failed', () => {
    const failed = cell('mine', 'native', 2, 1, { status: 'failed', reason: 'wrong answer', runs: [] });
    expect(advise(own([...timed('mine', { sab: 1 }), failed]), 'mine')).toContain('It failed on native.');
  });
});
