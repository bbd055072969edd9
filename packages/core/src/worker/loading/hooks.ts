import type { isTypeScript, typeScriptSources } from '../../shared/modules.js';

type Next = (subject: string, context: unknown) => unknown;
type Compile = (path: string, source: string) => { code: string; map: object };

/**
 * Module hooks that suit both `registerHooks` and Node 20's `register`. The second takes them as text, so
 * this function may use nothing but its parameters and globals. `fromVite` requires as Vite would; without it
 * the types are left for Node to strip.
 */
export function createHooks(
  fs: typeof import('node:fs'),
  url: typeof import('node:url'),
  needsCompiling: typeof isTypeScript,
  sourcesOf: typeof typeScriptSources,
  fromVite?: NodeJS.Require,
) {
  const isFile = (file: URL) => fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;

  function resolve(specifier: string, context: { parentURL?: string }, next: Next): unknown {
    const { parentURL = '' } = context;
    if (!specifier.startsWith('.') || !needsCompiling(parentURL)) return next(specifier, context);
    const found = [specifier, ...sourcesOf(specifier)].find((name) => isFile(new URL(name, parentURL)));
    return next(found ?? specifier, context);
  }

  if (fromVite === undefined) return { resolve };

  const withRolldown: Compile = (path, source) => {
    const result = fromVite('rolldown/utils').transformSync(path, source, {
      target: 'node20',
      sourcemap: true,
    });
    if (result.errors.length > 0) throw new SyntaxError(result.errors[0].message);
    return result;
  };
  const withEsbuild: Compile = (sourcefile, source) => {
    const options = { sourcefile, loader: 'ts', target: 'node20', sourcemap: true };
    const { code, map } = fromVite('esbuild').transformSync(source, options);
    return { code, map: JSON.parse(map) };
  };
  const compile = 'rolldown' in fromVite('./package.json').dependencies ? withRolldown : withEsbuild;

  function load(file: string, context: unknown, next: Next): unknown {
    if (!needsCompiling(file)) return next(file, context);
    const path = url.fileURLToPath(file);
    const { code, map } = compile(path, fs.readFileSync(path, 'utf8'));
    const inline = Buffer.from(JSON.stringify({ ...map, sources: [file] })).toString('base64');
    const source = `${code}\n//# sourceMappingURL=data:application/json;base64,${inline}`;
    return { format: 'module', source, shortCircuit: true };
  }

  return { resolve, load };
}
