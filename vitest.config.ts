import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{test,packages/*/test,bench/test}/**/*.test.ts'],
    testTimeout: 60_000,
    // Tests run the built packages exactly as Node loads them.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
