import { inspect } from 'node:util';
import { type ResourceLimits, SHARE_ENV } from 'node:worker_threads';
import { skuaError } from '../errors.js';
import { Lane, MAX_WORKERS } from '../shared/layout.js';

export type Priority = 'high' | 'normal' | 'low';

export interface PoolOptions {
  /** The number of workers. Default: `os.availableParallelism()`. */
  threads?: number | undefined;
  /** Calls in flight per worker. Forks, spawns and paused generators take no slot. Default: 1. */
  concurrency?: number | undefined;
  /** How many calls may wait for a slot. Beyond it `run` rejects, while `map` and `mapStream` wait. */
  maxQueue?: number | undefined;
  /** Milliseconds that a cancelled call may keep running before its worker is replaced. Default: 1,000. */
  killAfter?: number | undefined;
  /** Hears of a worker that failed outside any call. Default: a process warning. */
  onError?: ((error: unknown) => void) | undefined;
  /** What each worker imports before the task module: package names, URLs or absolute paths. */
  preload?: string | URL | readonly (string | URL)[] | undefined;
  /** Records what each worker does, for `pool.trace()`. */
  trace?: boolean | undefined;
  workerData?: unknown;
  env?: NodeJS.Dict<string> | typeof SHARE_ENV | undefined;
  execArgv?: readonly string[] | undefined;
  resourceLimits?: ResourceLimits | undefined;
  /** `'eager'` sends every fork through the backend's queue, for measuring. Default: `'lazy'`. */
  publish?: 'lazy' | 'eager' | undefined;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** Milliseconds from the task's start. For a deadline, pass `AbortSignal.timeout` as the signal. */
  timeout?: number | undefined;
  priority?: Priority | undefined;
  /** Runs the call only on the worker with this index. */
  worker?: number | undefined;
}

export interface IterateOptions extends CallOptions {
  /** How many values the generator may yield ahead of the consumer. Default: 16. */
  window?: number | undefined;
}

interface BatchOptions<Args> extends CallOptions {
  /** Further arguments after the item. Each worker gets them once, deeply frozen. */
  args?: Args | undefined;
}

export interface MapOptions<Args = readonly unknown[]> extends BatchOptions<Args> {
  onProgress?: ((done: number, total: number) => void) | undefined;
}

export interface MapStreamOptions<Args = readonly unknown[]> extends BatchOptions<Args> {
  /** How many items may be pulled from the source but not yet consumed. Default: 1,024. */
  window?: number | undefined;
  /** False gives results in the order in which they complete. Default: true. */
  ordered?: boolean | undefined;
}

export interface CloseOptions {
  /** Rejects queued and running calls instead of waiting for them. */
  force?: boolean | undefined;
  /** Milliseconds to wait before forcing. */
  timeout?: number | undefined;
}

export const LANES: Record<Priority, number> = { high: Lane.HIGH, normal: Lane.NORMAL, low: Lane.LOW };

const MAX_WINDOW = 2 ** 20;
/** The longest delay that Node's timers take. */
const MAX_DELAY = 2 ** 31 - 1;

type Rule = readonly [expected: string, test: (value: unknown) => boolean];
type Rules<Options> = { readonly [Name in keyof Required<Options>]: Rule };

const isInteger = (value: unknown, min: number, max: number) =>
  Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isModule = (value: unknown) => typeof value === 'string' || value instanceof URL;

const integer = (min: number, max: number): Rule => [
  `an integer from ${min} to ${max}`,
  (value) => isInteger(value, min, max),
];
const count = (min: number): Rule => [
  `an integer of at least ${min}, or Infinity`,
  (value) => value === Infinity || isInteger(value, min, Infinity),
];
const oneOf = (...choices: string[]): Rule => [
  `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`,
  (value) => choices.includes(value as string),
];
const delay = (min: string, test: (value: number) => boolean): Rule => [
  `a number of milliseconds ${min} and at most ${MAX_DELAY}, or Infinity`,
  (value) => typeof value === 'number' && test(value) && (value <= MAX_DELAY || value === Infinity),
];
const anyDelay = delay('of at least 0', (value) => value >= 0);
const flag: Rule = ['true or false', (value) => typeof value === 'boolean'];
const callback: Rule = ['a function', (value) => typeof value === 'function'];

export const POOL_RULES: Rules<PoolOptions> = {
  threads: integer(1, MAX_WORKERS),
  concurrency: count(1),
  maxQueue: count(0),
  killAfter: anyDelay,
  onError: callback,
  preload: ['a module or an array of modules', (value) => [value].flat().every(isModule)],
  trace: flag,
  workerData: ['anything', () => true],
  env: ['an object or SHARE_ENV', (value) => isObject(value) || value === SHARE_ENV],
  execArgv: [
    'an array of strings',
    (value) => Array.isArray(value) && value.every((arg) => typeof arg === 'string'),
  ],
  resourceLimits: ['an object', isObject],
  publish: oneOf('lazy', 'eager'),
};

export const CLOSE_RULES: Rules<CloseOptions> = { force: flag, timeout: anyDelay };

export function callRules(threads: number) {
  const run: Rules<CallOptions> = {
    signal: [
      'an AbortSignal',
      (value) => typeof (value as AbortSignal | null)?.throwIfAborted === 'function',
    ],
    timeout: delay('above 0', (value) => value > 0),
    priority: oneOf(...Object.keys(LANES)),
    worker: integer(0, threads - 1),
  };
  const args: Rule = ['an array', Array.isArray];
  const window = integer(1, MAX_WINDOW);
  const iterate: Rules<IterateOptions> = { ...run, window };
  const map: Rules<MapOptions> = { ...run, args, onProgress: callback };
  const mapStream: Rules<MapStreamOptions> = { ...run, args, window, ordered: flag };
  return { run, iterate, map, mapStream };
}

/** `task` is the task that `operation` was called for, if any. */
export function checkOptions(
  options: unknown,
  rules: Record<string, Rule>,
  operation: string,
  task?: string,
): void {
  if (options === undefined) return;
  if (!isObject(options))
    throw invalid(operation, task, `the options must be an object, not ${show(options)}`);
  for (const name in options as object) {
    const value = (options as Record<string, unknown>)[name];
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (rule === undefined) {
      throw invalid(operation, task, `there is no option '${name}'. Use ${Object.keys(rules).join(', ')}`);
    }
    if (value !== undefined && !rule[1](value)) {
      throw invalid(operation, task, `the option '${name}' must be ${rule[0]}, not ${show(value)}`);
    }
  }
}

export const show = (value: unknown) =>
  inspect(value, { depth: 0, maxStringLength: 80, breakLength: Infinity });

function invalid(operation: string, task: string | undefined, problem: string): Error {
  const where = task === undefined ? operation : `${operation} of task '${task}'`;
  return skuaError('ERR_SKUA_INVALID_OPTION', `In ${where}, ${problem}.`);
}
