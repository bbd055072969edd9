/**
 * The experiment on the 2,500× claim, as data: the runner's jobs and the report's verdicts both derive from it.
 * Contenders run different numbers of agents, so they are compared by time per step.
 */

/** The first five are the article's. `interpreter` and `backend` are split off so that a rung changes one thing. */
export type Layer = 'language' | 'gil' | 'locks' | 'memory' | 'framework' | 'interpreter' | 'backend';

/** Two contenders that differ in one layer. Its factor is `from`'s time per step over `to`'s. */
export interface Change {
  readonly layer: Layer;
  readonly from: string;
  readonly to: string;
  readonly description: string;
}

function climb(start: string, rungs: readonly (readonly [Layer, string, string])[]): Change[] {
  return rungs.map(([layer, to, description], index) => ({
    layer,
    from: rungs[index - 1]?.[1] ?? start,
    to,
    description,
  }));
}

/** Stand-ins for the article's unnamed Python framework and its C++ runtime. */
export const endToEnd = { from: 'langgraph', to: 'rust-lock-free-pooled' } as const;

const pythonRungs = [
  ['framework', 'python-asyncio', 'Drop the framework: asyncio with a thread pool'],
  ['framework', 'python-gil', 'Drop the event loop: threads on a locked queue'],
  ['interpreter', 'python-free-gil-on', 'Move to the free-threaded build, GIL still on'],
  ['gil', 'python-free-locked', 'Turn the GIL off'],
] as const;

/** From LangGraph to lock-free, pooled Rust. */
export const ladder = climb(endToEnd.from, [
  ...pythonRungs,
  ['language', 'rust-mutex-allocating', 'Rewrite in Rust'],
  ['locks', 'rust-lock-free-allocating', 'Replace the locks with atomic cells and work stealing'],
  ['memory', endToEnd.to, 'Keep the agents in one array'],
]);

/** The same climb through TypeScript. `@skua/agents` is lock-free and pooled, so those layers come first. */
export const typescriptLadder = climb(endToEnd.from, [
  ...pythonRungs,
  ['locks', 'python-free-stealing', 'Replace the locks with work-stealing deques'],
  ['memory', 'python-free-pooled', 'Keep the agents in one array'],
  ['language', 'mutex', 'Rewrite in TypeScript on @skua/agents'],
  ['backend', 'sab', 'Move from the mutex backend to sab'],
  ['language', endToEnd.to, 'Rewrite in Rust'],
]);

/** Threads with the GIL, a locked queue and blackboard, an object per step, and no framework. */
export const base = 'python-gil';

/** Each layer alone, from `base`. If layers multiply, the product of these is the `endToEnd` factor. */
export const alone: readonly Change[] = [
  { layer: 'framework', from: endToEnd.from, to: base, description: 'LangGraph against bare threads' },
  {
    layer: 'language',
    from: base,
    to: 'rust-one-thread',
    description: 'Rust, still running one thread at a time as under a GIL',
  },
  { layer: 'gil', from: base, to: 'python-free-locked', description: 'The free-threaded build, GIL off' },
  { layer: 'locks', from: base, to: 'python-gil-stealing', description: 'No locks, GIL still on' },
  { layer: 'memory', from: base, to: 'python-gil-pooled', description: 'Agents in one array, GIL still on' },
];

/** With an empty step, the difference in time per step is the layer's own cost. */
export const overheads: readonly Change[] = [
  { layer: 'framework', from: endToEnd.from, to: base, description: 'LangGraph' },
  {
    layer: 'framework',
    from: 'langgraph-checkpointed',
    to: endToEnd.from,
    description: 'Serialising the state into a checkpoint after every step',
  },
];

/** A step's cost is its number of xorshift rounds. This one takes compiled code about the article's 42 µs. */
export const ARTICLE_ROUNDS = 22_000;

/** Where every contender of both ladders and of `alone` runs. */
export const ladderRounds = [0, ARTICLE_ROUNDS] as const;

/** Where `sweepContenders` run. The last takes Python about the article's 105 ms. */
export const sweepRounds = [0, 200, 2_000, ARTICLE_ROUNDS, 500_000] as const;

export type Rounds = (typeof sweepRounds)[number];

/** Its time per step is the measured cost of a step in compiled code. */
export const stepCostContender = 'rust-sequential';

export const sweepContenders: readonly string[] = [
  endToEnd.from,
  base,
  'python-free-locked',
  'sab',
  'rust-mutex-allocating',
  endToEnd.to,
  stepCostContender,
];

/** The workload in which a contender takes steps of this cost. It has one cell there. */
export function agentsWorkloadId(contender: string, rounds: number): string {
  if (rounds === 0 && !contender.startsWith('langgraph')) return 'agents';
  return /^(python|langgraph)/.test(contender) ? `agents-${rounds}-few` : `agents-${rounds}`;
}
