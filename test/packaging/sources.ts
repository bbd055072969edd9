/** The text of small user programs. */

/** What `main` prints when a fork ran on another worker while its parent was blocked. */
export const PARALLEL = 'forked in parallel';

const RAISE = `function raise(flag) {
  Atomics.store(flag, 0, 1);
  Atomics.notify(flag, 0);
}`;

const MEET = `function meet() {
  const flag = sharedArray(Int32Array, 1);
  const other = fork(raise, flag);
  const waited = Atomics.wait(flag, 0, 0, 20_000);
  join(other);
  return waited === 'timed-out' ? 'forked in sequence' : '${PARALLEL}';
}`;

export const esmTasks = (from = 'skua') =>
  `import { fork, join, sharedArray } from '${from}';\nexport ${RAISE}\nexport ${MEET}\n`;

export const cjsTasks = (exporting = 'module.exports = { raise, meet };', from = 'skua') =>
  `const { fork, join, sharedArray } = require('${from}');\n${RAISE}\n${MEET}\n${exporting}\n`;

/** A statement that opens a pool on the expression `module` and prints what `call` gives, or why it failed. */
export const usePool = (module: string, call = 'pool.tasks.meet()', options = '') => `
  createPool(${module}, { threads: 2, ${options} })
    .then((pool) => Promise.resolve(${call}).finally(() => pool.close()))
    .then(console.log, (error) => console.log(error.code + ' ' + error.message + '\\n' + error.stack));`;

interface Main {
  from?: string;
  call?: string;
  options?: string;
}

export const esmMain = (file: string, { from = 'skua', call, options }: Main = {}) =>
  `import { createPool } from '${from}';${usePool(`new URL('./${file}', import.meta.url)`, call, options)}`;

export const cjsMain = (file: string, { from = 'skua', call, options }: Main = {}) =>
  `const { createPool } = require('${from}');${usePool(`require('node:path').resolve(__dirname, '${file}')`, call, options)}`;
