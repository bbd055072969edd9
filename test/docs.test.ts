import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';

const root = resolve(import.meta.dirname, '..');
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (path) => readFileSync(join(root, path), 'utf8');

// Inside the checkout, where `skua` names the root package.
const scratch = mkdtempSync(join(root, '.snippets-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Writes a page's snippets into one folder, each under the name in its first line. */
function extract(page) {
  const folder = join(scratch, page.replace(/\W/g, '-'));
  mkdirSync(folder, { recursive: true });
  for (const [index, [, language, code]] of [...read(page).matchAll(/^```(ts|js)\n(.*?)^```/gms)].entries()) {
    const name = /^\/\/ ([\w-]+\.[cm]?[jt]s)\b/.exec(code)?.[1];
    const isFree = name !== undefined && !existsSync(join(folder, name));
    writeFileSync(join(folder, isFree ? name : `${index}-${name ?? `snippet.${language}`}`), code);
  }
  return folder;
}

const folders = Object.fromEntries(pages.map((page) => [page, extract(page)]));
const node = (args, cwd) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });

test('every snippet in the manual type-checks', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    allowJs: true,
    checkJs: true,
    skipLibCheck: true,
    target: 'es2023',
    lib: ['es2024', 'esnext.disposable'],
    module: 'nodenext',
    types: ['node'],
  };
  writeFileSync(join(scratch, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const { stdout, status } = node([join(root, 'node_modules/typescript/bin/tsc'), '-p', scratch], root);
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

test.each([
  ['README.md', 'main.ts', '102334155\n'],
  ['docs/from-piscina.md', 'main.ts', '64\n'],
  ['docs/guide.md', 'calls.ts', ''],
  ['docs/guide.md', 'memory.ts', ''],
  ['docs/guide.md', 'deadline.ts', 'TimeoutError\n'],
])('%s: %s runs', (page, file, output) => {
  const { stdout, stderr, status } = node(['--import', 'tsx', file], folders[page]);
  expect({ stdout, status }, stderr).toEqual({ stdout: output, status: 0 });
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-');
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(
    ([, path, anchor]) => {
      const target = path === '' ? page : join(dirname(page), path);
      if (!existsSync(join(root, target))) return true;
      return (
        anchor !== undefined &&
        ![...read(target).matchAll(/^#+ (.*)/gm)].some(([, text]) => slug(text) === anchor)
      );
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the API page lists every error code', () => {
  const codes = (text) => [...new Set(text.match(/ERR_SKUA_[A-Z_]+/g))].sort();
  expect(codes(read('docs/api.md'))).toEqual(codes(read('packages/core/src/errors.ts')));
});
