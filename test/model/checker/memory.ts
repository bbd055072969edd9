/** Stand-ins for shared memory and for `Atomics`, which turn every access into a call to a handler. */

export type Value = number | bigint;

export interface Access {
  /** `read` or `write` if plain, `begin` or `end` for `timed`, `recall` for `beforehand`, or a name in `Atomics`. */
  readonly op: string;
  /** An index in `words`, or the complement of an index in `cells`. */
  readonly at: number;
  readonly a?: Value;
  readonly b?: Value;
}

export interface Timed<T> {
  readonly value: T;
  /** One operation ended before another began exactly if its `end` is less than the other's `start`. */
  readonly start: number;
  readonly end: number;
}

/** Zeroed and endless. It supports indexing and `Atomics`, and no method of a typed array. */
export interface Memory {
  readonly words: Int32Array;
  /** Disjoint from `words`. */
  readonly cells: BigInt64Array;
  timed<T>(operation: () => T): Timed<T>;
  /** Runs code that only reads, such as a constructor, as if before any thread began. It takes no steps. */
  beforehand<T>(code: () => T): T;
}

/** The word behind `timed`. It orders nothing, so it hides no race. */
export const CLOCK = 2 ** 30 - 1;

const UPDATES = {
  write: (_, a) => a,
  store: (_, a) => a,
  exchange: (_, a) => a,
  compareExchange: (old, a, b) => (old === a ? b : undefined),
  add: (old, a) => old + a,
  sub: (old, a) => old - a,
  and: (old, a) => old & a,
  or: (old, a) => old | a,
  xor: (old, a) => old ^ a,
  end: (old) => old + 1,
};

const wrap = (value: Value) => (typeof value === 'bigint' ? BigInt.asIntN(64, value) : value | 0);

/** What the access leaves in a word that held `old`, or undefined if it writes nothing. */
export function written({ op, a, b }: Access, old: Value): Value | undefined {
  const value = UPDATES[op]?.(old, op === 'compareExchange' ? wrap(a) : a, b);
  return value === undefined ? undefined : wrap(value);
}

/** What the accessing code learns. A store learns nothing. */
export function resultOf({ op, a }: Access, old: Value): Value {
  return op === 'write' || op === 'store' ? a : old;
}

export const zeroAt = (at: number): Value => (at < 0 ? 0n : 0);

export type Handler = (access: Access) => unknown;
let handle: Handler;

function standIn<T>(locate: (index: number) => number): T {
  const at = (key: string | symbol) => {
    const index = Number(key);
    if (!(index >= 0)) throw new TypeError(`Model memory has no element ${String(key)}.`);
    return locate(index);
  };
  return new Proxy(
    {},
    {
      get: (_, key) => handle({ op: 'read', at: at(key) }),
      set(_, key, a) {
        handle({ op: 'write', at: at(key), a });
        return true;
      },
    },
  ) as T;
}

const memory: Memory = {
  words: standIn((index) => index),
  cells: standIn((index) => ~index),
  timed(operation) {
    const start = handle({ op: 'begin', at: CLOCK }) as number;
    const value = operation();
    return { value, start, end: handle({ op: 'end', at: CLOCK }) as number };
  },
  beforehand(code) {
    const outer = handle;
    handle = ({ op, at }) => {
      if (op !== 'read' && op !== 'load') throw new TypeError(`beforehand() may only read, not ${op}.`);
      return outer({ op: 'recall', at });
    };
    const value = code();
    handle = outer;
    return value;
  },
};

const realAtomics = Atomics;
const modelAtomics = Object.create(realAtomics);
for (const op of Object.getOwnPropertyNames(realAtomics)) {
  modelAtomics[op] = (array, index, a, b) => {
    if (array !== memory.words && array !== memory.cells) return realAtomics[op](array, index, a, b);
    const at = array === memory.words ? index : ~index;
    // As if the caller awaited the promise at once.
    if (op === 'waitAsync') return { async: false, value: handle({ op: 'wait', at, a, b }) };
    return handle({ op, at, a, b });
  };
}

/** Runs `code` with every access to the stand-in memory going to `handler`. */
export function intercept(handler: Handler, code: (memory: Memory) => void): void {
  handle = handler;
  globalThis.Atomics = modelAtomics;
  try {
    code(memory);
  } finally {
    globalThis.Atomics = realAtomics;
  }
}

/** Runs `code` as the only thread, on top of `read`. Returns what it wrote. */
export function runAlone(code: (memory: Memory) => void, read: (at: number) => Value): Map<number, Value> {
  const writes = new Map<number, Value>();
  intercept((access) => {
    const old = writes.get(access.at) ?? read(access.at);
    if (access.op === 'notify') return 0;
    if (access.op === 'wait') {
      if (old !== access.a) return 'not-equal';
      throw new Error(`Deadlock: the only thread waits on word ${access.at}.`);
    }
    writes.set(access.at, written(access, old) ?? old);
    return resultOf(access, old);
  }, code);
  return writes;
}
