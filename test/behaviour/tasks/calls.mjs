import { AsyncLocalStorage } from 'node:async_hooks';
import { readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';

export * from './common.mjs';

export const notATask = 42;
export const fileSize = async (path) => (await readFile(path)).length;
export const promised = (value) => setTimeout(1, value);
// biome-ignore lint/suspicious/noThenProperty: a thenable that is not a promise
export const thenable = (value) => ({ then: (resolve) => resolve(value) });
export const countRun = (index, runs) => Atomics.add(runs, index, 1) + index;
const shadowing = () => 'a task';

export { shadowing as toString };
export default () => 'the default export';

export function* letters() {
  yield* 'ab';
}

const storage = new AsyncLocalStorage();

export async function inOwnContext(value) {
  const inherited = storage.getStore();
  return [inherited, await storage.run(value, () => setTimeout(1).then(() => storage.getStore()))];
}
