import { createRequire } from 'node:module';
import type * as v8 from 'node:v8';

/** Loading `node:v8` takes milliseconds on each thread, and many never need it. */
export function loadV8(): typeof v8 {
  return createRequire(process.execPath)('node:v8');
}
