// Writes the files of the root package. Each leads to the sibling of its name, and `skua` itself to `sab`.
import { readFileSync } from 'node:fs';
import { emit, entriesOf } from './dist.mjs';

for (const name of entriesOf(JSON.parse(readFileSync('package.json', 'utf8')))) {
  const sibling = `'@skua/${name === 'index' ? 'sab' : name}'`;
  for (const extension of ['js', 'd.ts', 'd.cts'])
    emit(`dist/${name}.${extension}`, `export * from ${sibling};\n`);
  emit(`dist/${name}.cjs`, `module.exports = require(${sibling});\n`);
}
