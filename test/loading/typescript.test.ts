import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkout } from '../packaging/npm.js';
import { project } from '../packaging/project.js';
import { esmMain, esmTasks, PARALLEL } from '../packaging/sources.js';

/** `fail` throws on line 7, which is another line once the types are compiled away. */
const sources = (declaration = 'const Level = { High: 2 };') => ({
  'tasks.ts': `import { Level } from './level.js';
    import { unit } from './unit';
    interface Unused {
      field: number;
    }
    export function fail(): never {
      throw new Error(Level.High + unit);
    }
    ${esmTasks()}`,
  'level.ts': `export ${declaration}`,
  'unit.ts': `export const unit: string = 'm';`,
});
const ENUM = 'enum Level { High = 2 }';

const call = `pool.tasks.fail().catch(async (error) => (await pool.tasks.meet()) + '\\n' + error.stack)`;
const main = (file = 'tasks.js', options = '') => esmMain(file, { call, options });
const WORKS = new RegExp(`${PARALLEL}\nError: 2m\n +at .*tasks\\.ts:7:`);
const NO_LOADER = /^ERR_SKUA_NO_LOADER .*tasks\.ts[\s\S]*npm install --save-dev tsx/;
const TSX = join(checkout, 'node_modules/tsx/dist/cli.mjs');

describe.concurrent('with no loader installed', () => {
  const stripsTypes = Boolean(process.features.typescript);

  test.each(['tasks.js', 'tasks.ts'])(
    `%s ${stripsTypes ? 'has its types stripped by Node' : 'says to add tsx'}`,
    async (file) => {
      const app = project({ ...sources(), 'main.js': main(file) });
      expect(await app.node('main.js')).toMatch(stripsTypes ? WORKS : NO_LOADER);
    },
  );

  test('syntax that Node cannot strip says to add tsx', async () => {
    expect(await project({ ...sources(ENUM), 'main.js': main() }).node('main.js')).toMatch(NO_LOADER);
  });

  test('a compiled file wins over its source', async () => {
    const app = project({ 'main.js': esmMain('tasks.js'), 'tasks.js': esmTasks(), 'tasks.ts': 'throw 1;' });
    expect(await app.node('main.js')).toBe(PARALLEL);
  });
});

describe.concurrent('with tsx', () => {
  const tools = ['tsx'];

  test.each([
    ['merely installed', ['main.js']],
    ['as node --import tsx', ['--import', 'tsx', 'main.ts']],
  ])('%s', async (_, args) => {
    const app = project({ ...sources(ENUM), 'main.js': main(), 'main.ts': main() }, { tools });
    expect(await app.run(...args)).toEqual({ stdout: expect.stringMatching(WORKS), stderr: '' });
  });

  test.each(['module', 'commonjs'])('run from outside a %s project, as by npx', async (type) => {
    const app = project({ ...sources(ENUM), 'main.ts': main(), 'package.json': JSON.stringify({ type }) });
    expect(await app.node(TSX, 'main.ts')).toMatch(WORKS);
  });

  test('preloaded, for JavaScript that imports TypeScript', async () => {
    const files = {
      ...sources(ENUM),
      'entry.js': `export * from './tasks.ts';`,
      'main.js': main('entry.js', `preload: 'tsx'`),
    };
    expect(await project(files, { tools }).node('main.js')).toMatch(WORKS);
  });

  test('a syntax error is located', async () => {
    const app = project({ 'tasks.ts': '\n\nconst broken: = 1;', 'main.js': main() }, { tools });
    expect(await app.node('main.js')).toMatch(/^ERR_SKUA_MODULE_LOAD [\s\S]*tasks\.ts:3/);
  });

  test('plain JavaScript does not load it', async () => {
    const files = { 'main.js': esmMain('tasks.js'), 'tasks.js': esmTasks() };
    const brokenTsx = {
      'node_modules/tsx/package.json': '{ "exports": { "./package.json": "./package.json" } }',
    };
    expect(await project({ ...files, ...brokenTsx }).node('main.js')).toBe(PARALLEL);
  });
});

test.concurrent('a Vitest test needs no other loader', async () => {
  const check = `
    import { createPool } from 'skua';
    import { expect, test } from 'vitest';
    test('pool', async () => {
      const pool = await createPool(new URL('./tasks.js', import.meta.url), { threads: 2 });
      expect(await ${call}).toMatch(${WORKS});
      await pool.close();
    }, 50_000);`;
  const app = project({ ...sources(ENUM), 'pool.test.ts': check }, { tools: ['vitest'] });
  const output = await app.run('node_modules/vitest/vitest.mjs', 'run');
  expect(output).toEqual({ stdout: expect.stringMatching(/Tests +1 passed/), stderr: '' });
});
