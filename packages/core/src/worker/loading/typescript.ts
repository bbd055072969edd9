import { isTypeScript, type Modules, typeScriptSources } from '../../shared/modules.js';
import { createHooks } from './hooks.js';
import { findPackage, importPackage } from './project.js';

/** Registers the most capable loader at hand: tsx, else Vitest's compiler, else Node's own type stripping. */
export async function enableTypeScript({ moduleUrl, tsxUrl }: Modules): Promise<void> {
  if (process.versions.bun ?? process.versions.deno) return;
  process.setSourceMapsEnabled(true);
  const tsx = await findPackage('tsx/package.json', [tsxUrl ?? moduleUrl]);
  if (tsx !== undefined) return registerTsx(tsx);
  const vitest = process.env.VITEST ? await findPackage('vitest/package.json', [moduleUrl]) : undefined;
  return registerOwn(vitest && (await findPackage('vite/package.json', [vitest])));
}

async function registerTsx(origin: string): Promise<void> {
  for (const name of ['tsx/cjs/api', 'tsx/esm/api']) {
    const api = (await importPackage(name, origin)) as { register(): unknown };
    api.register();
  }
}

async function registerOwn(vite: string | undefined): Promise<void> {
  const { createRequire, register, ...module } = await import('node:module');
  const { registerHooks } = module as { registerHooks?(hooks: object): void };
  if (registerHooks !== undefined) {
    const [fs, url] = await Promise.all([import('node:fs'), import('node:url')]);
    registerHooks(
      createHooks(fs, url, isTypeScript, typeScriptSources, vite ? createRequire(vite) : undefined),
    );
  } else if (vite !== undefined) {
    const source = `
      import * as fs from 'node:fs';
      import * as url from 'node:url';
      import { createRequire } from 'node:module';
      const fromVite = createRequire(${JSON.stringify(vite)});
      export const { resolve, load } = (${createHooks})(fs, url, ${isTypeScript}, ${typeScriptSources}, fromVite);`;
    register(`data:text/javascript,${encodeURIComponent(source)}`);
  }
}
