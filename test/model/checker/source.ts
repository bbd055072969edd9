import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** Replaces the one occurrence of `from` in `file`. */
export type Edit = readonly [file: string, from: string, to: string];

const PACKAGES = fileURLToPath(new URL('../../../packages', import.meta.url));

/**
 * The exports of the shipped source `files`, named relative to `packages/`. An edit seeds a bug or shortens a
 * spin. One that no longer matches the source is an error, so a test cannot quietly stop testing.
 */
export async function loadSource(files: readonly string[], edits: readonly Edit[] = []) {
  const edited = new Map<string, string>();
  for (const [file, from, to] of edits) {
    const path = join(PACKAGES, file);
    const parts = (edited.get(path) ?? readFileSync(path, 'utf8')).split(from);
    if (parts.length !== 2) throw new Error(`${file} has ${parts.length - 1} occurrences of: ${from}`);
    edited.set(path, parts.join(to));
  }
  const { outputFiles } = await build({
    stdin: { contents: files.map((file) => `export * from './${file}';`).join('\n'), resolveDir: PACKAGES },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'cjs',
    write: false,
    plugins: [
      {
        name: 'edits',
        setup: ({ onLoad }) =>
          onLoad({ filter: /\.ts$/ }, ({ path }) =>
            edited.has(path) ? { contents: edited.get(path), loader: 'ts' } : null,
          ),
      },
    ],
  });
  const module = { exports: undefined };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}
