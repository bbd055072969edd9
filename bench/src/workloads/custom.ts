/** A user's own task module as a workload. `plan/custom-suite.ts` compiles it and describes it to this process. */
import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import { BACKENDS } from '../plan/contenders.js';
import { messageOf } from '../usage-error.js';
import { type Definition, on } from './definition.js';

export const CUSTOM_VARIABLE = 'SKUA_BENCH_WORKLOAD';

export interface CustomWorkload {
  readonly name: string;
  /** The URL of the compiled module. */
  readonly module: string;
  readonly task: string;
  readonly args: readonly unknown[];
  /** The export that sequential code runs: a plain version of the task, or the task itself outside a pool. */
  readonly baseline: string;
}

const LONGEST_ANSWER = 80;
const TIMING = { warmMs: 200, timeMs: 300 };

/** Equal for equal values. A result that has crossed threads has lost its classes, so every result is cloned. */
function fingerprint(result: unknown): string {
  const whole = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };
  const text = inspect(structuredClone(result), { ...whole, sorted: true, compact: true });
  if (text.length <= LONGEST_ANSWER) return text;
  return `${text.slice(0, LONGEST_ANSWER / 2)}… (hash ${createHash('sha256').update(text).digest('hex').slice(0, 16)})`;
}

export function customDefinition({ name, module, task, args, baseline }: CustomWorkload): Definition {
  const call = `${task}(${args.map((arg) => JSON.stringify(arg)).join(', ')})`;
  return {
    id: name,
    title: name,
    description: `Your own workload: ${call}, against ${baseline === task ? 'the same task outside a pool' : 'its sequential export'}.`,
    ops: 1,
    unit: 'call',
    lineup: ({ sweep }) => on(sweep, ...BACKENDS),
    async sequential() {
      const exports = await import(module).catch((error: unknown) => {
        throw new Error(`it threw while loading: ${messageOf(error)}`);
      });
      if (typeof exports[baseline] !== 'function')
        throw new Error(`its export "${baseline}" is not a function`);
      // A pool copies the arguments of each call, so a task may change them.
      let copies: readonly unknown[];
      const reset = () => {
        copies = structuredClone(args);
      };
      return { ...TIMING, reset, run: () => exports[baseline](...copies), answer: fingerprint };
    },
    async pooled(stage) {
      const pool = await stage.skua({ module: new URL(module) });
      return { ...TIMING, run: () => pool.run(task as 'echo', args as [unknown]), answer: fingerprint };
    },
  };
}

const described = process.env[CUSTOM_VARIABLE];
export const workloads: Definition[] = described ? [customDefinition(JSON.parse(described))] : [];
