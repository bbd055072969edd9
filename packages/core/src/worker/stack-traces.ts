import { isNativeError } from 'node:util/types';
import { runSection } from '../task/sections.js';

type Prepare = (error: Error, frames: NodeJS.CallSite[]) => unknown;

/** What host/bootstrap.ts names the worker's code. */
const FILE = '@skua/core/worker.js';

const callsTask = (frame: NodeJS.CallSite) =>
  frame.getFileName() === FILE && frame.getFunctionName() === runSection.name;

/**
 * V8 formats an error's stack when it is first read. This reads it without the frames of the worker loop, which
 * tell the user nothing and take longer to format than the rest of a failing call. Node's source maps, or the
 * user's own formatter, still apply.
 */
export function trimStack(error: unknown): void {
  const prepare: Prepare | undefined = Reflect.get(Error, 'prepareStackTrace');
  if (typeof prepare !== 'function' || !isNativeError(error)) return;
  const trim: Prepare = (subject, frames) => {
    const end = frames.findIndex(callsTask);
    return prepare.call(Error, subject, end < 0 ? frames : frames.slice(0, end));
  };
  Reflect.set(Error, 'prepareStackTrace', trim);
  try {
    void error.stack;
  } catch {
    // The encoder drops a field that cannot be read.
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepare);
  }
}
