import { build } from 'esbuild';
import { describe, expect, inject, test } from 'vitest';
import { project } from '../packaging/project.js';
import { cjsMain, cjsTasks, esmMain, esmTasks, PARALLEL } from '../packaging/sources.js';

describe.concurrent('module formats', () => {
  test.each([
    ['an ESM caller and CommonJS tasks', 'main.js', esmMain('tasks.cjs')],
    ['a CommonJS caller and ESM tasks', 'main.cjs', cjsMain('tasks.js')],
  ])('%s', async (_, name, main) => {
    const app = project({ [name]: main, 'tasks.js': esmTasks(), 'tasks.cjs': cjsTasks() });
    expect(await app.run(name)).toEqual({ stdout: `${PARALLEL}\n`, stderr: '' });
  });

  test.each([
    ['computed names', 'meet', 'for (const task of [raise, meet]) exports[task.name] = task;'],
    [
      'getters',
      'meet',
      'module.exports = Object.freeze({ get raise() { return raise; }, get meet() { return meet; } });',
    ],
    ['a function with properties', 'default', 'module.exports = Object.assign(meet, { raise });'],
    [
      'a compiled default export',
      'default',
      'Object.assign(exports, { __esModule: true, default: meet, raise });',
    ],
  ])('CommonJS that exports %s', async (_, task, exporting) => {
    const main = cjsMain('tasks.cjs', { call: `pool.run('${task}', [])` });
    expect(await project({ 'main.cjs': main, 'tasks.cjs': cjsTasks(exporting) }).node('main.cjs')).toBe(
      PARALLEL,
    );
  });

  test('an ESM default export, after top-level await', async () => {
    const main = esmMain('tasks.js', { call: 'pool.tasks.default()' });
    const tasks = `${esmTasks()} await import('node:os'); export default meet;`;
    expect(await project({ 'main.js': main, 'tasks.js': tasks }).node('main.js')).toBe(PARALLEL);
  });
});

describe.concurrent('two copies of Skua', () => {
  const within = inject('installs').scoped;

  test('fork in parallel', async () => {
    const app = project({ 'main.js': esmMain('tasks.js'), 'tasks.js': esmTasks('@skua/core') }, { within });
    expect(await app.node('main.js')).toBe(PARALLEL);
  });

  test('are refused if their versions differ', async () => {
    const { outputFiles } = await build({
      stdin: { contents: esmTasks(), resolveDir: within },
      bundle: true,
      format: 'esm',
      platform: 'node',
      write: false,
    });
    const tasks = outputFiles[0].text.replace(/version: "[^"]+"/, 'version: "99.0.0"');
    const app = project({ 'main.js': esmMain('tasks.js'), 'tasks.js': tasks });
    expect(await app.node('main.js')).toMatch(
      /^ERR_SKUA_VERSION_MISMATCH Skua 99\.0\.0 .* Install one version/,
    );
  });
});

describe.concurrent('preload', () => {
  const note = (name: string) => `(globalThis.loaded ??= []).push('${name}');`;
  const tasks = `${note('tasks')} export const order = () => globalThis.loaded.join();`;
  const main = (preload: string) =>
    esmMain('tasks.js', { call: 'pool.tasks.order()', options: `preload: ${preload}` });

  test("takes files and the project's packages, in order", async () => {
    const app = project({
      'main.js': main(
        `['modern/register', new URL('./file.js', import.meta.url), '@old/classic/register', 'node:os']`,
      ),
      'tasks.js': tasks,
      'file.js': note('file'),
      'node_modules/modern/package.json': '{ "exports": { "./register": { "import": "./register.mjs" } } }',
      'node_modules/modern/register.mjs': note('modern'),
      'node_modules/@old/classic/register.js': note('classic'),
    });
    expect(await app.node('main.js')).toBe('modern,file,classic,tasks');
  });

  test('can register a loader for another language', async () => {
    const app = project({
      'main.js': esmMain('tasks.words', { call: 'pool.tasks.hello()', options: `preload: 'words'` }),
      'tasks.words': 'hello',
      'node_modules/words/index.js': `require('node:module').register('./hooks.mjs', require('node:url').pathToFileURL(__filename));`,
      'node_modules/words/hooks.mjs': `
        export async function load(url, context, next) {
          if (!url.endsWith('.words')) return next(url, context);
          const { source: word } = await next(url, { format: 'module' });
          return { format: 'module', source: 'export const ' + word + ' = () => "' + word + '"' };
        }`,
    });
    expect(await app.node('main.js')).toBe('hello');
  });

  test.each([
    [`'absent'`, /^ERR_SKUA_MODULE_LOAD The preload 'absent' .*Install that package/],
    [`'./file.js'`, /^ERR_SKUA_INVALID_ARGUMENT A preload .* not '\.\/file\.js'/],
  ])('refuses %s', async (preload, message) => {
    expect(await project({ 'main.js': main(preload), 'tasks.js': tasks }).node('main.js')).toMatch(message);
  });
});

describe.concurrent('a module that does not load', () => {
  const failure = (files: Record<string, string>) =>
    project({ 'main.js': esmMain('tasks.js'), ...files }).node('main.js');

  test('is named if it is missing', async () => {
    const output = await failure({});
    expect(output).toMatch(/^ERR_MODULE_NOT_FOUND Cannot find module '.*tasks\.js'\. Check the path/);
    expect(output).not.toContain('base64');
  });

  test('names an import that is missing, and its importer', async () => {
    expect(await failure({ 'tasks.js': `import './gone.js';` })).toMatch(
      /gone\.js' imported from .*tasks\.js/,
    );
  });

  test.each(['helper.js', 'helper.cjs'])('locates a syntax error in %s', async (helper) => {
    const output = await failure({ 'tasks.js': `import './${helper}';`, [helper]: '\n\nconst broken = ;' });
    expect(output).toMatch(/^ERR_SKUA_MODULE_LOAD Unexpected token ';' \(.*helper\.c?js:3\)\n/);
    expect(output).toContain('const broken = ;');
  });

  test('keeps the error that its own code threw', async () => {
    const output = await failure({ 'tasks.js': `\nthrow new SyntaxError('bad config');` });
    expect(output).toMatch(/^ERR_SKUA_MODULE_LOAD bad config\nSyntaxError: bad config\n.*tasks\.js:2/);
  });
});
