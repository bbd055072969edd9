import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/soak/*.soak.ts'],
    testTimeout: 20 * 60_000,
    // Much of a fault's time is spent waiting, so two files at a time fill two cores.
    maxWorkers: 2,
    disableConsoleIntercept: true,
    server: { deps: { external: [/\/dist\/.*\.js$/] } },
  },
});
