/** `npm run test:git`. Each test builds the last commit from nothing, so together they take minutes. */
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { checkout, execute, install, scratchFolder } from './npm.js';
import { project } from './project.js';
import { esmMain, esmTasks, PARALLEL } from './sources.js';

const TIMEOUT = 15 * 60_000;
const hasRust = await execute('cargo', ['--version'], checkout).then(Boolean, () => false);

const GIT_URL = `git+${pathToFileURL(checkout).href.replace(/\/$/, '')}`;

function newFolder() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function installFrom(source: string, env = {}) {
  const folder = newFolder();
  await install(folder, [source], env, TIMEOUT);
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
function hideRust() {
  const bin = newFolder();
  writeFileSync(join(bin, 'cargo'), '#!/bin/sh\nexit 127\n', { mode: 0o755 });
  return { PATH: bin + delimiter + process.env.PATH };
}

test('skua installs from a git URL without Rust', { timeout: TIMEOUT }, async () => {
  const app = await installFrom(GIT_URL, hideRust());
  expect(await app.node('sab.js')).toBe(PARALLEL);
  await expect(app.node('native.js')).rejects.toThrow('ERR_SKUA_NATIVE_MISSING');
});

test('with Rust, skua/native works too', { timeout: TIMEOUT }, async ({ skip }) => {
  skip(!hasRust, 'Rust is not installed');
  const app = await installFrom(GIT_URL);
  expect(await app.node('native.js')).toBe(PARALLEL);
});

test("a fresh clone packs, without the benchmark's dependencies", { timeout: TIMEOUT }, async () => {
  const clone = newFolder();
  await execute('git', ['clone', checkout, '.'], clone);
  const { stdout } = await execute('npm', ['pack'], clone, hideRust(), TIMEOUT);
  expect(existsSync(join(clone, 'node_modules/piscina'))).toBe(false);
  const app = await installFrom(join(clone, stdout.trim().split('\n').at(-1)));
  expect(await app.node('sab.js')).toBe(PARALLEL);
});
