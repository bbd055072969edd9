import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { runProgram } from '../support/program.js';

test('good programs and the examples compile without a cast, and mistakes do not', async () => {
  const tsc = new URL('../../node_modules/typescript/bin/tsc', import.meta.url);
  const project = fileURLToPath(new URL('.', import.meta.url));
  const { stdout, code } = await runProgram(tsc, ['-p', project]).catch((failure) => failure);
  expect(stdout).toBe('');
  expect(code).toBeUndefined();
});
