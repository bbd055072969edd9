import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { SkipReporter } from './scripts/skip-reporter.mjs';

const INSTALLED = 'test/{packaging,loading}/*.test.ts';
const results = process.env.SKUA_TEST_RESULTS;

const everyday = [
  {
    name: 'source',
    include: ['{test,packages/*/test,bench/test}/**/*.test.ts'],
    exclude: [INSTALLED, '**/node_modules/**'],
  },
  { name: 'installed', include: [INSTALLED], globalSetup: 'test/packaging/setup.ts' },
];
const git = [{ name: 'git', include: ['test/packaging/git.slow.ts'] }];

export default defineConfig(({ mode }) => ({
  test: {
    projects: (mode === 'git' ? git : everyday).map((test) => ({ extends: true, test })),
    // A test file keeps about two threads busy, but also waits often enough for two files to share two cores.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    maxConcurrency: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    reporters: ['default', new SkipReporter(), ...(results ? [['json', { outputFile: results }]] : [])],
    // Tests run the built packages exactly as Node loads them.
    server: { deps: { external: [/\/dist\/.*\.js$/] } },
  },
}));
