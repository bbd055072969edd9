/** Bundles a user's task module into one file that behaves as if each part were still where it was written. */
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, build, formatMessages, type Plugin, transform } from 'esbuild';
import { UsageError } from '../usage-error.js';

/** Skua comes from this checkout, wherever the file is. Other packages stay where the file finds them. */
const locatePackages: Plugin = {
  name: 'locate-packages',
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^(skua($|\/)|@skua\/)/ }, ({ path }) => {
      const sibling = path.replace(/^skua$/, 'skua/sab').replace(/^skua\//, '@skua/');
      try {
        return { path: import.meta.resolve(sibling), external: true };
      } catch {
        return { errors: [{ text: `Skua has no module "${path}"` }] };
      }
    });
    onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (kind !== 'import-statement' || pluginData) return undefined;
      const found = await resolve(path, { kind, resolveDir, pluginData: 'located' });
      return found.path.includes('node_modules')
        ? { path: pathToFileURL(found.path).href, external: true }
        : undefined;
    });
  },
};

/** Each file that asks where it is gets its own answer, so it still finds the data beside it. */
const locateFiles: Plugin = {
  name: 'locate-files',
  setup({ onLoad }) {
    onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      const [file, folder] = [JSON.stringify(path), JSON.stringify(dirname(path))];
      const define = {
        'import.meta.url': JSON.stringify(pathToFileURL(path)),
        'import.meta.filename': file,
        'import.meta.dirname': folder,
        __filename: file,
        __dirname: folder,
      };
      const source = await readFile(path, 'utf8');
      if (!Object.keys(define).some((name) => source.includes(name))) return undefined;
      return transform(source, { define, loader: 'default', sourcefile: path }).then(
        ({ code }) => ({ contents: code }),
        ({ errors }: BuildFailure) => ({ errors }),
      );
    });
  },
};

/** Returns the names of the module's ES exports. */
export async function compile(path: string, outfile: string): Promise<string[]> {
  const url = JSON.stringify(pathToFileURL(path).href);
  const { metafile } = await build({
    entryPoints: [path],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: `node${process.versions.node}`,
    banner: { js: `const require = (await import('node:module')).createRequire(${url});` },
    plugins: [locatePackages, locateFiles],
    metafile: true,
    logLevel: 'silent',
  }).catch(async ({ errors }: BuildFailure) => {
    const messages = await formatMessages(errors.slice(0, 3), { kind: 'error', terminalWidth: 100 });
    throw new UsageError(
      `${path} does not compile as UTF-8 TypeScript or JavaScript:\n${messages.join('').trimEnd()}`,
    );
  });
  const { entryPoint, exports } = Object.values(metafile.outputs)[0]!;
  return metafile.inputs[entryPoint!]!.format === 'cjs' ? [] : exports;
}
