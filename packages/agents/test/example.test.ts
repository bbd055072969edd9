import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const pathOf = (file: string) => fileURLToPath(new URL(`../../../docs/${file}`, import.meta.url));
const read = (file: string) => readFileSync(pathOf(file), 'utf8');

test('the manual shows the example and what it prints', async () => {
  const main = pathOf('examples/agents/main.ts');
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', main]);
  expect(stdout).toBe('100 pages, 5950 words\nstalled: 8 waiting, 0 failed\n');
  for (const shown of [stdout, read('examples/agents/main.ts'), read('examples/agents/tasks.ts')]) {
    expect(read('agents.md')).toContain(shown);
  }
});
