import { describe, test } from 'vitest';
import { runProgram } from '../support/program.js';
import { backends, range } from './setup.js';

const program = new URL('./programs/scenario.mjs', import.meta.url);

describe.concurrent.each(backends)('a process with a pool on $name', ({ name }) => {
  test.for([
    ['ends if the pool is never used', 'unused', 'created'],
    [
      'lives while work is outstanding',
      'working',
      ['slept', 30, ['slept', 'slept'], ['slept', 'slept'], 2, 50],
    ],
    ['ends despite worker timers, unread streams and cancelled calls', 'abandoned', 'TimeoutError'],
    ['gets past close despite them', 'closedOverAbandoned', 'TimeoutError'],
    ['uses no CPU while the pool is idle', 'idle', 'quiet'],
  ])('%s', async ([, scenario, outcome], { expect }) => {
    expect(await runProgram(program, [name, scenario])).toEqual({
      stdout: `${JSON.stringify(outcome)}\n`,
      stderr: '',
    });
  });

  test.for([
    ['simply ends', 'logThenEnd', []],
    ['closes the pool and exits', 'logThenClose', ['hook']],
    ['does so while its reader is behind', 'logThenCloseIntoFullPipe', ['hook']],
  ])('prints all that tasks logged when it %s', async ([, scenario, more], { expect }) => {
    const { stdout, stderr } = await runProgram(program, [name, scenario]);
    const lines = stdout.split('\n');
    for (const label of ['fork', 'spawn', 'call', 'item', 'failure', ...more]) {
      expect(lines.filter((line) => line.startsWith(label))).toEqual(
        range(300).map((line) => `${label} ${line}`),
      );
      expect(stderr).toContain(`${label} done`);
    }
  });

  test('does not wait for a stalled reader beyond the timeout of close', async ({ expect }) => {
    await expect(runProgram(program, [name, 'forceCloseIntoStalledPipe'])).resolves.toMatchObject({
      stdout: '',
    });
  });
});
