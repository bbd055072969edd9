import { skuaError } from '../../errors.js';

/** Adds what Node's own error leaves out. An error of the module's code passes through. */
export async function explain(error: unknown, moduleUrl: string): Promise<unknown> {
  if (!(error instanceof Error)) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  const needsLoader = (problem: string) =>
    skuaError(
      'ERR_SKUA_NO_LOADER',
      `${moduleUrl} needs a TypeScript loader: ${problem}\nAdd one with "npm install --save-dev tsx", and Skua uses it. Or name another in the preload option, or compile the module first.`,
      { cause: error },
    );
  if (code === 'ERR_UNKNOWN_FILE_EXTENSION' && /"\.([cm]?ts|tsx)"/.test(message)) return needsLoader(message);
  if (
    code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' ||
    code === 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING'
  ) {
    return needsLoader(message);
  }
  if (message.includes(' imported from data:')) {
    // The importer is the worker's own long URL, which means nothing to the user.
    const advise = (text = '') =>
      text.replace(
        / imported from data:\S+/,
        '. Check the path given to createPool, and that the file has been built.',
      );
    error.stack = advise(error.stack);
    error.message = advise(message);
  }
  if (error instanceof SyntaxError) await addLocation(error);
  return error;
}

/** Node knows where an ES module's syntax error is, but puts that in the stack only as it leaves a script. */
async function addLocation(error: SyntaxError): Promise<void> {
  const { runInNewContext } = await import('node:vm');
  const { stack = '', message } = error;
  try {
    runInNewContext('throw error', { error }, '[rethrow]');
  } catch {
    if (error.stack?.startsWith('[rethrow]')) error.stack = stack;
  }
  const location = /^(.+:\d+)\n/.exec(error.stack ?? '')?.[1];
  if (location !== undefined && !location.includes(message)) error.message = `${message} (${location})`;
}
