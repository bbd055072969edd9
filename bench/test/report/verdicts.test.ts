import { describe, expect, test } from 'vitest';
import { ARTICLE_ROUNDS, agentsWorkloadId } from '../../dist/ports/experiment.js';
import { cell, cellPerOp, markdownOf, results, row } from './made-up.js';

function steps(nanoseconds, options) {
  return Object.entries(nanoseconds).map(([contender, time]) =>
    cellPerOp(agentsWorkloadId(contender, ARTICLE_ROUNDS), contender, 2, time, options),
  );
}

describe('a claimed range', () => {
  const language = (factor, options) =>
    row(
      markdownOf(
        results(steps({ 'python-free-locked': factor * 1000, 'rust-mutex-allocating': 1000 }, options)),
      ),
      'A compiled language',
    );

  test.each([
    ['holds', 'inside it', 70, 1.01],
    ['fails', 'below it', 20, 1.01],
    ['fails', 'above it', 200, 1.01],
    ['undecided', 'across one end', 99, 1.05],
    ['undecided', 'wider than it', 70, 1.5],
  ])('%s with an interval %s', (verdict, _, factor, spread) => {
    expect(language(factor, { spread })).toContain(`**${verdict}**`);
    expect(language(factor, { spread })).toContain(`${factor}× (`);
  });

  test('is undecided by a single process', () => {
    expect(language(70, { runs: [{ samples: [1] }] })).toMatch(/undecided.*no interval/);
  });
});

test('a claim about many cores says when the machine is too small', () => {
  const verdict = (cores) => {
    const cells = [cell('queue-inject', 'bare-mutex', 1, 10), cell('queue-inject', 'bare-mutex', cores, 30)];
    return row(markdownOf(results(cells, { cores })), 'One locked queue');
  };
  expect(verdict(2)).toContain('**holds** <br>*machine too small*');
  expect(verdict(16)).toContain('**holds** |');
});

test('a claim in parts needs all of them', () => {
  const verdict = (others) => {
    const times = Object.entries({ 'bare-sab': 10, ...others });
    const cells = times.map(([contender, ms]) => cell('queue-push-pop', contender, 1, ms));
    return row(markdownOf(results(cells)), 'A native crossbeam');
  };
  expect(verdict({ 'rust-crossbeam': 2, 'bare-native': 5 })).toContain('**holds**');
  expect(verdict({ 'rust-crossbeam': 2, 'bare-native': 20 })).toMatch(
    /fails\*\* <br>\*1 of 2 parts holds.*\| 0.5× .*N-API/,
  );
  expect(verdict({ 'rust-crossbeam': 2 })).toContain('**undecided**');
});

test('layers multiply only if their product, each measured alone, is near the whole gap', () => {
  const alone = {
    langgraph: 8000,
    'python-gil': 4000,
    'rust-one-thread': 80,
    'python-free-locked': 2000,
    'python-gil-stealing': 4000,
    'python-gil-pooled': 4000,
  };
  const verdict = (best) =>
    row(markdownOf(results(steps({ ...alone, 'rust-lock-free-pooled': best }))), 'Those gains multiply');
  expect(verdict(40)).toMatch(/holds.*\| 1× /);
  expect(verdict(4)).toMatch(/fails.*\| 0.1× /);
});

test.each([
  [60, '≥ 30× **met** | ≥ 50× **met**'],
  [40, '≥ 30× **met** | ≥ 50× **missed**'],
  [30.5, '≥ 30× **likely met**'],
  [29.5, '≥ 30× **likely missed**'],
  [10, '≥ 30× **missed**'],
])('a goal is judged against the best peer, at %d×', (lead, outcome) => {
  const times = Object.entries({ sab: 1, piscina: 1000, tinypool: lead });
  const cells = times.map(([contender, ms]) => cell('burst-number', contender, 1, ms, { spread: 1.02 }));
  expect(row(markdownOf(results(cells)), 'Bursts with a number, one worker')).toContain(outcome);
});

test('the break-even size is where the speed-up crosses 1×', () => {
  const cells = Object.entries({ sequential: [100, 10_000], sab: [200, 5000], mutex: [900, 20_000] }).flatMap(
    ([contender, times]) =>
      ['size-100', 'size-10000'].map((id, index) =>
        cellPerOp(id, contender, contender === 'sequential' ? 1 : 2, times[index]),
      ),
  );
  const markdown = markdownOf(results(cells));
  expect(markdown).toContain('| sab | 1 µs (');
  expect(markdown).toContain('| mutex | over 10 µs |');
});

test('the projection follows its formula', () => {
  const cells = [
    cellPerOp('policy-skewed', 'locked-fifo', 1, 200),
    cellPerOp('queue-inject', 'bare-mutex', 2, 50),
    cellPerOp('policy-skewed', 'bare-sab', 1, 100),
    cellPerOp('policy-skewed', 'bare-sab', 2, 50, { metrics: { steals: 0 } }),
    cellPerOp('queue-steal', 'bare-sab', 2, 80),
  ];
  // With no steals, 64 cores finish a task every 100/64 ns, and the lock one every 50 ns.
  expect(markdownOf(results(cells))).toMatch(/not a measurement[\s\S]*gives stealing 32× /);
});
