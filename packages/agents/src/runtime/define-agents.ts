import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { skuaError } from '@skua/core/values';
import type { Step } from './agent.js';
import { WAITING } from './roster.js';
import type { Ticket } from './run.js';
import { releaseMemory, takeMemory } from './run-memory.js';
import { type AgentFailure, type Recruit, Shift } from './shift.js';
import { keepSpecimen } from './specimen.js';

export interface RunOptions<State> {
  /** The `buffer` of the blackboard that the agents share. */
  readonly board: SharedArrayBuffer;
  /** One agent starts, idle, for each of these. */
  readonly states: readonly State[];
  /** Shared memory for states and unread messages. The default is 1 MiB and 1 KiB an agent. */
  readonly bytes?: number;
}

export interface RunResult<State> {
  /** `'finished'` if every agent is done or has failed; `'stalled'` if some wait and nobody is left to send. */
  readonly outcome: 'finished' | 'stalled';
  /** Steps taken by all agents together. */
  readonly steps: number;
  /** Each agent's state after its last step that did not throw. */
  readonly states: State[];
  /** The ids of the agents left waiting. */
  readonly waiting: number[];
  /** In order of id. */
  readonly failures: AgentFailure[];
}

/** Makes the task that runs agents with this step to the end. Export it from the task module. */
export function defineAgents<State, Message = never, Schema extends object = Record<string, unknown>>(
  step: Step<State, Message, Schema>,
): (options: RunOptions<State>) => Promise<RunResult<State>> {
  if (typeof step !== 'function') {
    throw skuaError(
      'ERR_SKUA_INVALID_ARGUMENT',
      `defineAgents() takes a step function, not ${inspect(step)}.`,
    );
  }
  // Values are checked where they are encoded; the runtime below never looks inside one.
  const anyStep = step as unknown as Step<unknown, unknown>;

  // Only an export can be spawned, so this one function is both the run and its recruits.
  async function agents(options: RunOptions<State> | undefined, ticket?: Ticket) {
    const recruit = agents as Recruit;
    if (options === undefined && ticket !== undefined) return Shift.join(ticket, anyStep, recruit);
    return lead(options, anyStep, recruit);
  }
  keepSpecimen(anyStep, agents as Recruit);
  return agents as (options: RunOptions<State>) => Promise<RunResult<State>>;
}

async function lead(
  options: RunOptions<unknown> | undefined,
  step: Step<unknown, unknown>,
  recruit: Recruit,
): Promise<RunResult<unknown>> {
  if (!Array.isArray(options?.states)) {
    throw skuaError(
      'ERR_SKUA_INVALID_OPTION',
      `A run of agents needs \`states\`, an array with one for each agent, not ${inspect(options?.states)}.`,
    );
  }
  const agents = options.states.length;
  const memory = takeMemory(agents, options.bytes);
  const shift = new Shift({ id: randomUUID(), memory, board: options.board, agents }, step, recruit);
  const { run } = shift;
  run.start(options.states);

  // Even for one agent, so that a task which is not exported fails every time.
  shift.offerWork();
  const { steps, failures } = await shift.work();

  const states: unknown[] = [];
  const waiting: number[] = [];
  for (let id = 0; id < agents; id++) {
    states.push(run.loadState(id));
    if (run.roster.statusOf(id) === WAITING) waiting.push(id);
  }
  releaseMemory(memory);
  failures.sort((a, b) => a.agent - b.agent);
  return { outcome: waiting.length === 0 ? 'finished' : 'stalled', steps, states, waiting, failures };
}
