import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { describe, expect, onTestFinished, test } from 'vitest';
import { execute, scratchFolder } from '../packaging/npm.js';
import { project } from '../packaging/project.js';
import { esmTasks, PARALLEL, usePool } from '../packaging/sources.js';

describe.each([
  {
    format: 'esm',
    extension: '.mjs',
    self: 'import.meta.url',
    tasks: `new URL('./tasks.mjs', import.meta.url)`,
  },
  { format: 'cjs', extension: '.cjs', self: '__filename', tasks: `__dirname + '/tasks.cjs'` },
] as const)('a minified $format bundle, without node_modules', ({ format, extension, self, tasks }) => {
  const imports = `import { createPool } from 'skua'; import { isMainThread } from 'node:worker_threads';`;

  async function deployAndRun(files: Record<string, string>) {
    const outdir = scratchFolder();
    onTestFinished(() => rmSync(outdir, { recursive: true }));
    const { warnings, metafile } = await build({
      absWorkingDir: project(files).folder,
      entryPoints: Object.keys(files),
      bundle: true,
      minify: true,
      metafile: true,
      platform: 'node',
      format,
      outdir,
      outExtension: { '.js': extension },
    });
    expect(warnings).toEqual([]);
    // With one, other bundlers would make a second file.
    const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
    expect(imports.filter(({ kind }) => kind === 'dynamic-import')).toEqual([]);
    return (await execute(process.execPath, [`app${extension}`], outdir)).stdout.trim();
  }

  test('forks in parallel as an app file and a tasks file', async () => {
    expect(await deployAndRun({ 'app.ts': imports + usePool(tasks), 'tasks.ts': esmTasks() })).toBe(PARALLEL);
  });

  test('forks in parallel as one file', async () => {
    expect(
      await deployAndRun({ 'app.ts': `${imports} ${esmTasks()} if (isMainThread) ${usePool(self)}` }),
    ).toBe(PARALLEL);
  });

  test('as one file with no guard, is told to add one', async () => {
    const app = `${imports} ${esmTasks()} ${usePool(self)}`;
    expect(await deployAndRun({ 'app.ts': app })).toMatch(/ERR_SKUA_MODULE_LOAD .*if \(isMainThread\)/);
  });
});

describe.concurrent('a module that opens a pool on itself', () => {
  const open = 'await createPool(import.meta.url, { threads: 1 })';
  const run = (code: string) =>
    project({ 'app.js': `import { createPool } from 'skua'; ${code}`, 'main.js': `import './app.js';` });

  test('fails the program if it does so at the top level', async () => {
    await expect(run(open).node('main.js')).rejects.toThrow(/workers without end.*isMainThread/);
  });

  test('is refused after loading too, if it is the program', async () => {
    const app = run(`
      import { isMainThread } from 'node:worker_threads';
      export const later = async () => void (${open});
      if (isMainThread) await (${open}).tasks.later();`);
    await expect(app.node('app.js')).rejects.toThrow(/workers without end/);
  });

  test('may otherwise do so from a task', async () => {
    const app = run(`
      import { isMainThread } from 'node:worker_threads';
      export const inner = () => 'nested';
      export const outer = async () => (${open}).tasks.inner();
      if (isMainThread) console.log(await (${open}).tasks.outer());`);
    expect(await app.node('main.js')).toBe('nested');
  });
});
