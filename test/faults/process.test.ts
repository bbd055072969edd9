import { describe, expect, test } from 'vitest';
import { backends } from '../support/backends.js';
import { runProgram } from '../support/program.js';

describe.each(backends)('on $name, a process ends cleanly', ({ name }) => {
  test.each([
    'exits mid-task',
    'has a pool inside a worker that is terminated',
    'has only a map, waiting for the room that a cancelled call takes',
  ])('if it %s', async (scenario) => {
    const { stdout } = await runProgram(new URL('./program.mjs', import.meta.url), [name, scenario]);
    expect(stdout).toBe('done\n');
  });
});
