import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { skuaError } from '../errors.js';
import { isStarting, isTypeScript, type Modules, typeScriptSources } from '../shared/modules.js';
import { type PoolOptions, show } from './options.js';

/** Decides, once for the pool, what its workers load. */
export function locateModules(module: unknown, given: PoolOptions['preload'] = []): Modules {
  const moduleUrl = findSource(toUrl(module, 'The task module'));
  if (isStarting(moduleUrl)) {
    throw skuaError(
      'ERR_SKUA_MODULE_LOAD',
      `${moduleUrl} calls createPool on itself inside its own worker, which would start workers without end. Put the call under if (isMainThread), from node:worker_threads.`,
    );
  }
  const preload = [given]
    .flat()
    .map((entry) => (isPackageName(entry) ? entry : findSource(toUrl(entry, 'A preload that is a file'))));
  // On Node 20 tsx registers itself only on the main thread, whether it is inherited or preloaded.
  const tsxFlags = process.execArgv.filter((flag) => /(^|[=/])tsx($|\/)/.test(flag));
  return {
    moduleUrl,
    preload,
    isEntry: moduleUrl.startsWith('file:') && fileURLToPath(moduleUrl) === process.argv[1],
    typeScript: [moduleUrl, ...preload].some(isTypeScript) || preload.includes('tsx') || tsxFlags.length > 0,
    tsxUrl: tsxFlags.find((flag) => flag.startsWith('file:')),
  };
}

function isPackageName(entry: string | URL): entry is string {
  return typeof entry === 'string' && /^(?!file:)[\w@#]/.test(entry) && !isAbsolute(entry);
}

/** A relative path is refused: it is unclear what it is relative to. */
function toUrl(module: unknown, role: string): URL {
  if (module instanceof URL) return module;
  if (typeof module === 'string' && module.startsWith('file:') && URL.canParse(module))
    return new URL(module);
  if (typeof module === 'string' && isAbsolute(module)) return pathToFileURL(module);
  throw skuaError(
    'ERR_SKUA_INVALID_ARGUMENT',
    `${role} must be a URL, a file: string or an absolute path, not ${show(module)}. Write new URL('./tasks.js', import.meta.url), or require.resolve('./tasks.js').`,
  );
}

/** `tasks.js` stands for `tasks.ts` until it is compiled. What is missing is left to the worker's loaders. */
function findSource(url: URL): string {
  if (url.protocol !== 'file:' || existsSync(url)) return url.href;
  return typeScriptSources(url.href).find((source) => existsSync(new URL(source))) ?? url.href;
}
