import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digest, sha1Of } from '../src/kernels/sha1.js';
import { TREE, utsRoot } from '../src/kernels/uts.js';

const hex = (words) => [...words].map((word) => (word >>> 0).toString(16).padStart(8, '0')).join('');

/** Runs a benchmark process as the runner does, and gives each cell's answer or error. */
async function answers(...args) {
  const child = `${import.meta.dirname}/../dist/measure/child.js`;
  const { stdout } = await promisify(execFile)(process.execPath, [child, ...args]);
  const lines = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return lines.map(({ answer, error }) => error ?? answer);
}

test('the one-block SHA-1 agrees with node:crypto', () => {
  const sha1 = sha1Of(6);
  const agrees = (words) => {
    sha1(...words);
    expect(hex(digest)).toBe(createHash('sha1').update(hex(words), 'hex').digest('hex'));
  };
  fc.assert(fc.property(fc.array(fc.integer(), { minLength: 6, maxLength: 6 }), agrees), { seed: 1 });
});

test("T1's root has its published state", () => {
  expect(hex(utsRoot(TREE.t1).slice(2))).toBe('c6988ab70cc9559ae4d6cba254e29a845a85f86b');
});

test.each(['sequential', 'sab'])('the trees have their published sizes on %s', async (contender) => {
  const trees = ['nqueens', 'skewed', 'skewed-cutoff', 'uts-t1', 'uts-t3'];
  expect(await answers('trees', contender, '2', ...trees)).toEqual([
    '14200',
    '3001088763',
    '3001088763',
    '4130071',
    '4112897',
  ]);
});

test.each(['piscina', 'tinypool', 'poolifier', 'workerpool'])(
  "%s's flat split loses nothing",
  async (peer) => {
    expect(await answers('trees', peer, '2', 'nqueens', 'skewed')).toEqual(['14200', '3001088763']);
  },
);

test.each(['bare-sab', 'locked-fifo', 'global-ring', 'static-shards', 'steal-one', 'fixed-victim'])(
  'the bare executor runs every leaf once as %s',
  async (policy) => {
    const { skewed } = await import('../src/kernels/skewed.js');
    expect(await answers('policies', policy, '8', 'policy-sleep')).toEqual([String(skewed(0, 1600) >>> 0)]);
  },
);
