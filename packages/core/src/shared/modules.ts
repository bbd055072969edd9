import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

/** What a pool's workers load. */
export interface Modules {
  readonly moduleUrl: string;
  /** URLs and package names. */
  readonly preload: readonly string[];
  /** The task module is also the program that Node was started on. */
  readonly isEntry: boolean;
  /** The worker needs a TypeScript loader. */
  readonly typeScript: boolean;
  /** A file of the tsx that runs the program, which need not be installed in the project. */
  readonly tsxUrl: string | undefined;
}

export const isTypeScript = (url: string) => /^file:[^?#]*\.([cm]?ts|tsx)([?#]|$)/.test(url);

/** The TypeScript files that a URL or a relative specifier may stand for. */
export function typeScriptSources(specifier: string): string[] {
  const compiled = /\.([cm]?)js(x?)(?=[?#]|$)/;
  if (compiled.test(specifier))
    return ['.$1ts$2', '.tsx'].map((source) => specifier.replace(compiled, source));
  return [`${specifier}.ts`, `${specifier}/index.ts`];
}

/** Environment data reaches every copy of Skua on this thread, and the threads that it starts. */
const STARTING_KEY = 'skua.starting';
const starting = () => (getEnvironmentData(STARTING_KEY) ?? []) as string[];

/** Whether this thread is running because of the start-up code of the module at `url`. */
export const isStarting = (url: string) => starting().includes(url);

/** Makes `isStarting(url)` true until the returned function is called. */
export function markStarting(url: string): () => void {
  const before = starting();
  setEnvironmentData(STARTING_KEY, [...before, url]);
  return () => setEnvironmentData(STARTING_KEY, before);
}
