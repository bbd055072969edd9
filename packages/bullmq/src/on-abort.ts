import { setMaxListeners } from 'node:events';

/** Returns the function that stops listening. Any number of calls may share a signal, with no warning of a leak. */
export function onAbort(signal: AbortSignal | undefined, listener: (reason: unknown) => void): () => void {
  if (signal === undefined) return () => {};
  const abort = () => listener(signal.reason);
  setMaxListeners(0, signal);
  signal.addEventListener('abort', abort);
  return () => signal.removeEventListener('abort', abort);
}
