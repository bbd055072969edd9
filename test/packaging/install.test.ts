import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { addonMissing } from '../support/addon.js';
import { execute } from './npm.js';
import { type Project, project } from './project.js';
import { cjsMain, cjsTasks, esmMain, esmTasks, PARALLEL } from './sources.js';

const { root, scoped } = inject('installs');

/** Gives a project its own copy of `skua`, less the files that `keep` turns down. */
function withOwnCopy(app: Project, keep = (_path: string) => true) {
  cpSync(join(root, 'node_modules/skua'), join(app.folder, 'node_modules/skua'), {
    recursive: true,
    filter: keep,
  });
  return app;
}

test('skua installs nothing but itself and its siblings', () => {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((path) => !/^$|\/skua$|\/@skua\/(?!bench)\w+$/.test(path))).toEqual([]);
  expect(existsSync(join(root, 'node_modules/skua/node_modules/@skua/core'))).toBe(true);
});

describe.concurrent.each([
  ['skua', 'sab'],
  ['skua/sab', 'sab'],
  ['skua/mutex', 'mutex'],
  ['skua/native', 'native'],
  ['@skua/sab', 'sab'],
  ['@skua/mutex', 'mutex'],
  ['@skua/native', 'native'],
])('%s', (from, backend) => {
  test(`is the ${backend} backend, imported or required`, async ({ skip }) => {
    skip(backend === 'native' && addonMissing !== undefined, addonMissing);
    const call = 'pool.tasks.meet().then((how) => [pool.backend, how].join())';
    const files = {
      'main.js': esmMain('tasks.js', { from, call }),
      'tasks.js': esmTasks(from),
      'main.cjs': cjsMain('tasks.cjs', { from, call }),
      'tasks.cjs': cjsTasks(undefined, from),
    };
    const app = project(files, { within: from.startsWith('@') ? scoped : root });
    for (const main of ['main.js', 'main.cjs']) expect(await app.node(main)).toBe(`${backend},${PARALLEL}`);
  });
});

test.concurrent('skua/agents and skua/bullmq lead to their siblings, imported or required', async () => {
  const main = `
    import { createRequire } from 'node:module';
    const require = createRequire(import.meta.url);
    const names = [];
    for (const name of ['skua/agents', 'skua/bullmq']) names.push(Object.keys(await import(name)), Object.keys(require(name)).sort());
    console.log(JSON.stringify(names));`;
  const app = withOwnCopy(project({ 'main.js': main }, { tools: ['bullmq'] }));
  const agents = Object.keys(await import('@skua/agents')).sort();
  const bullmq = Object.keys(await import('@skua/bullmq')).sort();
  expect(JSON.parse(await app.node('main.js'))).toEqual([agents, agents, bullmq, bullmq]);
});

test.concurrent('without the addon skua works, and skua/native says to install Rust', async () => {
  const files = {
    'main.js': esmMain('tasks.js'),
    'tasks.js': esmTasks(),
    'native.js': `import 'skua/native';`,
  };
  const app = withOwnCopy(project(files), (path) => !path.endsWith('.node'));
  expect(await app.node('main.js')).toBe(PARALLEL);
  await expect(app.node('native.js')).rejects.toThrow(/Install Rust[\s\S]*ERR_SKUA_NATIVE_MISSING/);
});

test.concurrent('the installed types check a program, as ESM and as CommonJS', async () => {
  const tasks = `
    import { fork, join } from 'skua';
    export function fib(n: number): number { return n < 2 ? n : join(fork(fib, n - 1)) + fib(n - 2); }`;
  const main = (extension: string) => `
    import { createPool } from 'skua/mutex';
    import { Blackboard } from 'skua/agents';
    import type * as tasks from './tasks.${extension}';
    export async function main(): Promise<number> {
      const pool = await createPool<typeof tasks>('/tasks.js');
      // @ts-expect-error
      await pool.tasks.fib('ten');
      // @ts-expect-error
      Blackboard.create({ bytes: 'many' });
      return pool.tasks.fib(10);
    }`;
  const compilerOptions = { module: 'node16', target: 'es2022', strict: true, noEmit: true, types: ['node'] };
  const app = project(
    {
      'tsconfig.json': JSON.stringify({ compilerOptions }),
      'tasks.mts': tasks,
      'tasks.cts': tasks,
      'main.mts': main('mjs'),
      'main.cts': main('cjs'),
    },
    { tools: ['@types/node', 'typescript'] },
  );
  const checked = await execute(process.execPath, ['node_modules/typescript/bin/tsc'], app.folder).catch(
    (error) => error,
  );
  expect(checked).toEqual({ stdout: '', stderr: '' });
});
