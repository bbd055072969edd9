/** Finds packages as the user's project would. The worker's own code is a `data:` URL, which can find none. */
import { skuaError } from '../../errors.js';

const UNRESOLVED = ['ERR_MODULE_NOT_FOUND', 'ERR_PACKAGE_PATH_NOT_EXPORTED', 'ERR_UNSUPPORTED_DIR_IMPORT'];

/** The URL of a package's file, as the first of `origins` that has it would require it. */
export async function findPackage(name: string, origins: readonly string[]): Promise<string | undefined> {
  const { createRequire } = await import('node:module');
  const { pathToFileURL } = await import('node:url');
  for (const origin of [...origins, `${process.cwd()}/`]) {
    try {
      return pathToFileURL(createRequire(origin).resolve(name)).href;
    } catch {
      // Not installed there.
    }
  }
  return undefined;
}

/** Imports a package as the task module would, or else by the rules of `require`, as in `node --require`. */
export async function importPackage(name: string, moduleUrl: string): Promise<unknown> {
  try {
    return await (await importerAt(moduleUrl))(name);
  } catch (cause) {
    if (!UNRESOLVED.includes((cause as NodeJS.ErrnoException | undefined)?.code ?? '')) throw cause;
    const url = await findPackage(name, [moduleUrl]);
    if (url !== undefined) return import(url);
    const message = `The preload '${name}' did not load: ${(cause as Error).message}. Install that package, or give a file as a URL or an absolute path.`;
    throw skuaError('ERR_SKUA_MODULE_LOAD', message, { cause });
  }
}

/** `import()` as if written beside `url`. Node's other ways to choose the importer need a flag or print a warning. */
async function importerAt(url: string): Promise<(name: string) => Promise<unknown>> {
  const { Module } = await import('node:module');
  const { fileURLToPath, pathToFileURL } = await import('node:url');
  const path = fileURLToPath(
    url.startsWith('file:') ? new URL('[preload]', url) : pathToFileURL('[preload]'),
  );
  const importer = new Module(path) as NodeJS.Module & { _compile(source: string, path: string): void };
  importer._compile('module.exports = (name) => import(name);', path);
  return importer.exports;
}
