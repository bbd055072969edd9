import { readFileSync } from 'node:fs';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { describe, expect, inject, test } from 'vitest';

const tarballs = inject('tarballs');

test('the root and its six siblings pack', () => {
  const siblings = ['agents', 'bullmq', 'core', 'mutex', 'native', 'sab'].map((name) => `@skua/${name}`);
  expect(Object.keys(tarballs).sort()).toEqual([...siblings, 'skua']);
});

describe.each(Object.entries(tarballs))('%s', (name, path) => {
  const bytes = new Uint8Array(readFileSync(path));
  const contents = createPackageFromTarballData(bytes);

  test('passes publint', async () => {
    const { messages } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
    expect(messages).toEqual([]);
  });

  test('has the right types under every module resolution', async () => {
    const analysis = await checkPackage(contents);
    expect(analysis.types).toEqual({ kind: 'included' });
    expect(analysis.problems).toEqual([]);
  });

  test('carries its licence', () => {
    expect(contents.readFile(`/node_modules/${name}/LICENSE`)).toContain('MIT License');
  });
});
