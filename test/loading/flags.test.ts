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
