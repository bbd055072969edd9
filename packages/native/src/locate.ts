import { createRequire } from 'node:module';
import { skuaError } from '@skua/core/backend';
import { loadAddon } from './addon.js';

/** What napi-rs appends to `platform-arch`. The build for the wrong C library fails to load. */
const ABIS: Partial<Record<NodeJS.Platform, string[]>> = { linux: ['-gnu', '-musl'], win32: ['-msvc'] };

/** The path of an addon that loads here: a local build, or else this platform's package. */
export function locateAddon(): string {
  const machine = `${process.platform}-${process.arch}`;
  const platforms = (ABIS[process.platform] ?? ['']).map((abi) => machine + abi);
  const failures: unknown[] = [];
  for (const name of platforms.flatMap((platform) => [`#addon/${platform}`, `@skua/native-${platform}`])) {
    try {
      const path = createRequire(import.meta.url).resolve(name);
      loadAddon(path);
      return path;
    } catch (error) {
      failures.push(error);
    }
  }
  throw skuaError(
    'ERR_SKUA_NATIVE_MISSING',
    `@skua/native has no addon that loads on ${machine}. Install Rust (https://rustup.rs), then build or ` +
      'install Skua again; in a bundle, mark it external. Or import @skua/sab, which has the same ' +
      'interface and needs no addon.',
    { cause: new AggregateError(failures) },
  );
}
