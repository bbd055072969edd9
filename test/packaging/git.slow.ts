/** `npm run test:git`. It installs the last commit, so it builds everything twice and takes minutes. */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { checkout, execute, install, scratchFolder } from './npm.js';
import { project } from './project.js';
import { esmMain, esmTasks, PARALLEL } from './sources.js';

const TIMEOUT = 15 * 60_000;
const hasRust = await execute('cargo', ['--version'], checkout).then(Boolean, () => false);

async function installFromGit(env: (folder: string) => object = () => ({})) {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  await install(folder, [`git+${pathToFileURL(checkout).href.replace(/\/$/, '')}`], env(folder), TIMEOUT);
  expect(readdirSync(join(folder, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['skua']);
  expect(readdirSync(join(folder, 'node_modules/skua/node_modules'))).toEqual(['@skua']);
  const files = {
    'sab.js': esmMain('tasks.js'),
    'native.js': esmMain('tasks.js', { from: 'skua/native' }),
    'tasks.js': esmTasks(),
  };
  return project(files, { within: folder });
}

/** Puts a `cargo` that always fails ahead of the real one. */
function hideRust(folder: string) {
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'cargo'), '#!/bin/sh\nexit 127\n', { mode: 0o755 });
  return { PATH: bin + delimiter + process.env.PATH };
}

test('skua installs from a git URL without Rust', { timeout: TIMEOUT }, async () => {
  const app = await installFromGit(hideRust);
  expect(await app.node('sab.js')).toBe(PARALLEL);
  await expect(app.node('native.js')).rejects.toThrow('ERR_SKUA_NATIVE_MISSING');
});

test('with Rust, skua/native works too', { timeout: TIMEOUT }, async ({ skip }) => {
  skip(!hasRust, 'Rust is not installed');
  const app = await installFromGit();
  expect(await app.node('native.js')).toBe(PARALLEL);
});
