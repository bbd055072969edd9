import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));

/** The environment of a user's shell, without what npm and Vitest have added to this process's. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig)$)|VITEST|NODE_(PATH|ENV)$)/.test(name),
  ),
);

export const execute = (command: string, args: string[], cwd: string, env = {}, timeout = 55_000) =>
  promisify(execFile)(command, args, { cwd, timeout, env: { ...userEnv, NO_COLOR: '1', ...env } });

/** A new folder outside the checkout, with a space in its path. */
export const scratchFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'skua user ')));

/** Makes `folder` a project that has installed `args`. */
export function install(folder: string, args: string[], env = {}, timeout?: number) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  return execute('npm', ['install', '--no-audit', '--no-fund', ...args], folder, env, timeout);
}
