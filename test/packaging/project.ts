import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';
import { checkout, execute } from './npm.js';

interface Options {
  /** Development tools to borrow from the checkout. */
  tools?: string[];
  /** The folder to make it in. Default: the one where `skua` is installed. */
  within?: string;
}

export type Project = ReturnType<typeof project>;

/** A user's project made of `files`. It is ESM unless they include another `package.json`. */
export function project(
  files: Record<string, string>,
  { tools = [], within = inject('installs').root }: Options = {},
) {
  const folder = mkdtempSync(join(within, 'project '));
  const place = (name: string) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    return join(folder, name);
  };
  for (const [name, text] of Object.entries({ 'package.json': '{ "type": "module" }', ...files })) {
    writeFileSync(place(name), text);
  }
  for (const tool of tools)
    symlinkSync(join(checkout, 'node_modules', tool), place(`node_modules/${tool}`), 'junction');
  const run = (...args: string[]) => execute(process.execPath, args, folder);
  /** What Node prints when started with `args`. */
  const node = async (...args: string[]) => (await run(...args)).stdout.trim();
  return { folder, run, node };
}
