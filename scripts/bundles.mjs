// Decides which files a package's entries become.
//
// Each file costs most of a millisecond to load, in every worker too. So entries share no files, and all that Node
// loads of core before a pool's threads start is in one: `backend`. Each `index` takes core's API from there.
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rolldown } from 'rolldown';

const API = '\0api';
const EXTENSIONS = { esm: 'js', cjs: 'cjs' };
const CORE_INDEX = fileURLToPath(new URL('../packages/core/src/index.ts', import.meta.url));

const isPackage = (id) => !id.startsWith('.') && !isAbsolute(id) && !id.startsWith('src/');

/** Options that turn the module `replaced` into a list of core's API, exported from `source`. */
function apiFrom(source, replaced) {
  const plugin = {
    name: 'api',
    resolveId: (id) => (id === replaced ? API : undefined),
    async load(id) {
      if (id !== API) return undefined;
      const { output } = await (await rolldown({ input: CORE_INDEX, platform: 'node' })).generate();
      return `export { ${output[0].exports} } from '${source}';`;
    },
  };
  return {
    plugins: [plugin],
    external: (id) => id === source || (isPackage(id) && id !== replaced && id !== API),
  };
}

/** Given a dynamic import, bundlers make a second file, and Rollup cannot put a top-level `await` in one. */
const noDynamicImports = {
  name: 'no-dynamic-imports',
  transform(code) {
    const [dynamic, path] = /await import\(('\.[^']+')\)/.exec(code) ?? [];
    return dynamic && `import * as loaded from ${path};\n${code.replace(dynamic, 'loaded')}`;
  },
};

function forNode(entry, format, { isCore, isBackend }) {
  const extension = EXTENSIONS[format];
  const input = `src/${entry}.ts`;
  const bundle = { input: { [entry]: input }, external: isPackage, format, extension, folder: 'dist' };
  if (entry === 'backend' && format === 'esm') return { ...bundle, startsPools: true };
  if (entry === 'index' && isCore) return { ...bundle, ...apiFrom(`./backend.${extension}`, input) };
  if (entry === 'index' && isBackend) return { ...bundle, ...apiFrom('@skua/core/backend', '@skua/core') };
  return bundle;
}

/** What core's `module` condition names. */
const FOR_BUNDLERS = {
  input: ['src/index.ts', 'src/backend.ts'],
  external: isPackage,
  plugins: [noDynamicImports],
  format: 'esm',
  extension: 'js',
  folder: 'dist/bundlers',
};

/** Each has some of rolldown's options, and where its files go. `startsPools` marks the one to tune for start-up. */
export function bundlesOf(entries) {
  const role = { isCore: entries.includes('backend'), isBackend: entries.includes('queues') };
  const bundles = entries.flatMap((entry) =>
    Object.keys(EXTENSIONS).map((format) => forNode(entry, format, role)),
  );
  return role.isCore ? [...bundles, FOR_BUNDLERS] : bundles;
}
