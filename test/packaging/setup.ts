/** Packs every package and installs the tarballs, once for all the tests in `packaging` and `loading`. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { checkout, execute, install, scratchFolder } from './npm.js';

declare module 'vitest' {
  interface ProvidedContext {
    /** By package name. */
    tarballs: Record<string, string>;
    /** A project with `skua`, and one inside it that also has each `@skua` package. */
    installs: { root: string; scoped: string };
  }
}

export default async function setup(project: TestProject) {
  const folder = scratchFolder();
  const { stdout } = await execute(
    'npm',
    [
      'pack',
      '--json',
      '--ignore-scripts',
      '--workspace=packages',
      '--include-workspace-root',
      `--pack-destination=${folder}`,
    ],
    checkout,
  );
  const packed: { name: string; filename: string }[] = Object.values(JSON.parse(stdout));
  const tarballs = Object.fromEntries(packed.map(({ name, filename }) => [name, join(folder, filename)]));
  const { skua, ...siblings } = tarballs;
  const installs = { root: join(folder, 'app'), scoped: join(folder, 'app', 'scoped') };
  await Promise.all([
    install(installs.root, ['--offline', skua]),
    install(installs.scoped, ['--offline', '--legacy-peer-deps', ...Object.values(siblings)]),
  ]);
  project.provide('tarballs', tarballs);
  project.provide('installs', installs);
  return () => rmSync(folder, { recursive: true, force: true });
}
