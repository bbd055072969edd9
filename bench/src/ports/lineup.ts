/** Who runs what, and on which toolchain. */
import type { PlannedCell } from '../plan/job.js';
import type { Contender } from '../results/schema.js';
import { agentsWorkloadId, ladderRounds, sweepContenders, sweepRounds } from './experiment.js';
import type { ToolchainName } from './toolchains.js';

export interface Entry {
  readonly id: string;
  readonly toolchain: ToolchainName;
  /** Absent for the contenders that the Node suite already describes. */
  readonly about?: Omit<Contender, 'id'>;
  readonly cells: readonly PlannedCell[];
}

const LANGUAGES: Record<ToolchainName, string> = {
  node: 'TypeScript',
  addon: 'TypeScript',
  rust: 'Rust',
  go: 'Go',
  python: 'Python',
  langgraph: 'Python',
  pythonFree: 'Python',
};

function cells(workloads: readonly string[], ...threadCounts: number[]): PlannedCell[] {
  return workloads.flatMap((workload) => threadCounts.map((threads) => ({ workload, threads })));
}

function agentCells(id: string, threads: number): PlannedCell[] {
  const points: readonly number[] = sweepContenders.includes(id) ? sweepRounds : ladderRounds;
  return points.map((rounds) => ({ workload: agentsWorkloadId(id, rounds), threads }));
}

function port(
  toolchain: ToolchainName,
  id: string,
  label: string,
  settings: string,
  planned: PlannedCell[],
): Entry {
  const kind = toolchain === 'node' ? 'control' : 'port';
  return { id, toolchain, about: { label, kind, language: LANGUAGES[toolchain], settings }, cells: planned };
}

export function lineup(sweep: readonly number[]): Entry[] {
  const most = sweep.at(-1)!;
  const oneAndTwo = most > 1 ? [1, 2] : [1];
  const smallTree = cells(['skewed-small'], most);
  const rung = (
    toolchain: ToolchainName,
    id: string,
    label: string,
    settings: string,
    more: PlannedCell[] = [],
  ) => port(toolchain, id, label, settings, [...agentCells(id, most), ...more]);

  const mutexes = 'a std Mutex around the queue and one around the board';
  const atomics = 'crossbeam work-stealing queues, atomic cells';
  const locks = 'a lock around the queue and one around the board';
  const deques = 'a collections.deque per thread, a plain dict';
  const objects = 'an object per step';
  const arrays = 'agents stored contiguously';
  const graph = 'one graph, a Send per step, max_concurrency = threads, tracing off';

  return [
    { id: 'sequential', toolchain: 'node', cells: agentCells('sequential', 1) },
    { id: 'sab', toolchain: 'node', cells: [...agentCells('sab', most), ...cells(['agents-crowd'], most)] },
    { id: 'mutex', toolchain: 'node', cells: agentCells('mutex', most) },
    { id: 'native', toolchain: 'addon', cells: agentCells('native', most) },
    {
      id: 'sab',
      toolchain: 'node',
      cells: [...cells(['board-reads'], ...oneAndTwo), ...cells(['board-mixed'], most)],
    },
    port(
      'node',
      'map-by-messages',
      'Map reached by messages',
      'a Map on the main thread; a worker blocks for a read and does not wait for a write',
      cells(['board-mixed-few'], most),
    ),

    port('rust', 'rust-sequential', 'Rust, sequential', 'release build; fib makes both calls', [
      ...cells(['fib', 'nqueens', 'skewed', 'skewed-small', 'uts-t1', 'uts-t3'], 1),
      ...agentCells('rust-sequential', 1),
    ]),
    port('rust', 'rayon', 'Rayon', 'rayon::join down to single children, no cutoff', [
      ...cells(['fib', 'nqueens', 'skewed'], ...sweep),
      ...cells(['skewed-small', 'uts-t1', 'uts-t3'], most),
    ]),
    port('rust', 'tokio', 'Tokio', 'multi-thread runtime, a task per node', cells(['skynet'], most)),
    port('rust', 'rust-crossbeam', 'crossbeam inside Rust', 'crossbeam-deque called directly', [
      ...cells(['queue-push-pop', 'queue-inject'], ...sweep),
      ...cells(['queue-steal'], ...oneAndTwo),
    ]),
    port(
      'rust',
      'rust-one-thread',
      'Rust, one thread',
      `${mutexes}, ${objects}`,
      agentCells('rust-one-thread', 1),
    ),
    rung('rust', 'rust-mutex-allocating', 'Rust, mutex, allocating', `${mutexes}, ${objects}`),
    rung('rust', 'rust-mutex-pooled', 'Rust, mutex, pooled', `${mutexes}, ${arrays}`),
    rung('rust', 'rust-lock-free-allocating', 'Rust, lock-free, allocating', `${atomics}, ${objects}`),
    rung('rust', 'rust-lock-free-pooled', 'Rust, lock-free, pooled', `${atomics}, ${arrays}`),

    port('go', 'go-sequential', 'Go, sequential', 'plain recursion', cells(['skewed'], 1)),
    rung('go', 'go', 'Go', 'GOMAXPROCS = threads; a goroutine per agent or per Skynet node', [
      { workload: 'skewed', threads: most, settings: 'a goroutine per subtree, leaves in a loop' },
      ...cells(['skynet'], most),
    ]),

    rung('langgraph', 'langgraph', 'LangGraph', `${graph}, no checkpointer`),
    port(
      'langgraph',
      'langgraph-checkpointed',
      'LangGraph with checkpoints',
      `${graph}, InMemorySaver`,
      cells([agentsWorkloadId('langgraph-checkpointed', 0)], most),
    ),
    rung('python', 'python-asyncio', 'Python, asyncio', 'a coroutine per agent, steps on a thread pool'),
    rung('python', 'python-gil', 'Python, GIL', `${locks}, ${objects}`, smallTree),
    rung('python', 'python-gil-stealing', 'Python, GIL, stealing', `${deques}, ${objects}`),
    rung('python', 'python-gil-pooled', 'Python, GIL, pooled', `${locks}, ${arrays}`),
    port(
      'pythonFree',
      'python-sequential',
      'Python, sequential',
      'free-threaded build',
      cells(['skewed-small'], 1),
    ),
    rung(
      'pythonFree',
      'python-free-gil-on',
      'Free-threaded Python, GIL on',
      `PYTHON_GIL=1; ${locks}, ${objects}`,
    ),
    rung(
      'pythonFree',
      'python-free-locked',
      'Free-threaded Python, locked',
      `${locks}, ${objects}`,
      smallTree,
    ),
    port(
      'pythonFree',
      'python-free-shards',
      'Free-threaded Python, shards',
      'roots dealt out in turn',
      smallTree,
    ),
    rung(
      'pythonFree',
      'python-free-stealing',
      'Free-threaded Python, stealing',
      `${deques}, ${objects}`,
      smallTree,
    ),
    rung(
      'pythonFree',
      'python-free-pooled',
      'Free-threaded Python, stealing, pooled',
      `${deques}, ${arrays}`,
    ),
  ];
}
