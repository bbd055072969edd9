import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { userEnv } from '../packaging/npm.js';
import { project } from '../packaging/project.js';
import { cjsMain, cjsTasks, esmMain, esmTasks, PARALLEL, usePool } from '../packaging/sources.js';

const app = project({
  'main.js': esmMain('tasks.js'),
  'tasks.js': esmTasks(),
  'tasks.cjs': cjsTasks(),
  'main.cjs': cjsMain('tasks.cjs'),
  'early.js': `import 'skua';`,
  'echo.js': 'export const echo = (value) => value;',
  'records.js': `
    import { createPool } from 'skua';
    const pool = await createPool(new URL('./echo.js', import.meta.url));
    const calls = Array.from({ length: 3000 }, () => pool.tasks.echo({ id: 7, names: ['', 'skúa bird', '盗賊鴎'] }));
    console.log(...new Set((await Promise.all(calls)).map((record) => JSON.stringify(record))));`,
  'pool.test.js': `
    import { test } from 'node:test';
    import { createPool } from 'skua';
    test('pool', async () => { await ${usePool(`new URL('./tasks.js', import.meta.url)`)} });`,
});

describe.concurrent('a pool starts under', () => {
  test.each([
    ['-e', ['-e', cjsMain('tasks.js')]],
    ['--input-type=module', ['--input-type=module', '-e', esmMain('tasks.js')]],
    ['--input-type=commonjs', ['--input-type=commonjs', '-e', cjsMain('tasks.js')]],
    ['--inspect', ['--inspect=127.0.0.1:0', 'main.js']],
    ['--max-old-space-size', ['--max-old-space-size=256', 'main.js']],
    ['--enable-source-maps', ['--enable-source-maps', 'main.js']],
    ['--import of Skua', ['--import', './early.js', 'main.js']],
    ['--import of the task module', ['--import', './tasks.js', 'main.js']],
    ['--require of the task module', ['--require', './tasks.cjs', 'main.cjs']],
    ['--test', ['--test', 'pool.test.js']],
  ])('%s', async (_, args) => {
    expect(await app.node(...args)).toContain(PARALLEL);
  });

  test('--watch', async ({ onTestFinished }) => {
    const watcher = spawn(process.execPath, ['--watch', 'main.js'], { cwd: app.folder, env: userEnv });
    onTestFinished(async () => {
      if (watcher.kill()) await once(watcher, 'exit');
    });
    const lines = [];
    for await (const line of createInterface(watcher.stdout)) {
      lines.push(line);
      if (/(Completed|Failed) running/.test(line)) break;
    }
    expect(lines.join('\n')).toMatch(new RegExp(`${PARALLEL}\n.*Completed running`));
  });
});

test('values arrive whole where Node forbids generating code', async () => {
  const output = await app.node('--disallow-code-generation-from-strings', 'records.js');
  expect(output.trim()).toBe('{"id":7,"names":["","skúa bird","盗賊鴎"]}');
});
