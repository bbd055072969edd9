import * as mutex from '@skua/mutex';
import * as sab from '@skua/sab';
import { afterAll, onTestFinished } from 'vitest';
import { addonMissing } from './addon.js';

function backend(name: string, { createPool }: Pick<typeof sab, 'createPool'>) {
  return {
    name,
    createPool,

    /** Opens a pool, of two threads by default, that closes when the current test ends. */
    async open(module: URL | string, options?: sab.PoolOptions) {
      const pool = await createPool(module, { threads: 2, ...options });
      onTestFinished(() => pool.close({ force: true }));
      return pool;
    },

    /** For a `describe` block: gives a function that returns one pool, opened on first use, to all its tests. */
    share(module: URL | string, options?: sab.PoolOptions) {
      let opening: ReturnType<typeof createPool> | undefined;
      afterAll(async () => (await opening)?.close({ force: true }));
      return () => (opening ??= createPool(module, { threads: 2, ...options }));
    },
  };
}

/** For `describe.each(backends)('on $name', ({ open, share }) => …)`. */
export const backends = [backend('sab', sab), backend('mutex', mutex)];
if (!addonMissing) backends.push(backend('native', await import('@skua/native')));
