import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { skuaError } from '../errors.js';
import { show } from './options.js';

/** A relative path is refused: it is unclear what it is relative to. */
export function moduleUrl(module: unknown): string {
  if (module instanceof URL) return module.href;
  if (typeof module === 'string' && module.startsWith('file:')) return module;
  if (typeof module === 'string' && isAbsolute(module)) return pathToFileURL(module).href;
  throw skuaError(
    'ERR_SKUA_INVALID_ARGUMENT',
    `A module must be a URL, a file: string or an absolute path, not ${show(module)}. Write new URL('./tasks.js', import.meta.url).`,
  );
}
