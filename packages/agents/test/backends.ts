import type { Pool } from '@skua/core';
import { afterAll, beforeAll, describe } from 'vitest';

/** Declares the tests once per backend. `pool()` is an open pool of that backend on the given fixture. */
export function onEveryBackend(fixture: string, threads: number, tests): void {
  describe.each(['sab', 'mutex', 'native'])('on %s', (name) => {
    let pool: Pool<unknown>;
    beforeAll(async () => {
      const { createPool } = await import(`@skua/${name}`);
      pool = await createPool(new URL(`./fixtures/${fixture}`, import.meta.url), { threads });
    });
    afterAll(() => pool?.close({ force: true }));
    tests(() => pool);
  });
}
