import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runProgram } from '../../../test/support/program.js';

const inDocs = (file: string) => new URL(`../../../docs/${file}`, import.meta.url);
const read = (file: string) => readFileSync(inDocs(file), 'utf8');

test('the manual shows the example and what it prints', async () => {
  const { stdout } = await runProgram(inDocs('examples/agents/main.ts'), [], ['--import', 'tsx']);
  expect(stdout).toBe('100 pages, 5950 words\nstalled: 8 waiting, 0 failed\n');
  for (const shown of [stdout, read('examples/agents/main.ts'), read('examples/agents/tasks.ts')]) {
    expect(read('agents.md')).toContain(shown);
  }
});
