import { type Backend, type CreatePool, poolFactory } from '@skua/core/backend';
import { createBackend } from './queues.js';

export * from '@skua/core';

export const backend: Backend = createBackend();
export const createPool: CreatePool = poolFactory(backend);
