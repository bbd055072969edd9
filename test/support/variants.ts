import { type Backend, poolFactory } from '@skua/core/backend';
import { onTestFinished } from 'vitest';

/** Like a backend's `open`, for queues that a test has altered. */
export function openerOf(backend: Backend, create = backend.create) {
  return async (module: URL, options = {}) => {
    const pool = await poolFactory({ ...backend, create })(module, { threads: 2, ...options });
    onTestFinished(() => pool.close({ force: true }));
    return pool;
  };
}

export const backendNamed = async (name: string): Promise<Backend> => (await import(`@skua/${name}`)).backend;
