/** The task module of the agents and blackboard workloads. */
import { Blackboard, defineAgents } from '@skua/agents';
import { type AgentsInput, resultKeys, step } from './step.js';
import { sendTraffic, type TrafficInput } from './traffic.js';

export type Facts = Record<string, number>;

/** An agent's state is one number, as small as the pooled ports' record: steps taken × 2³² + its value. */
const ONE_STEP = 2 ** 32;

let input: AgentsInput;
let keys: string[];

export function prepare(next: AgentsInput): void {
  input = next;
  keys = resultKeys(next.agents);
}

export const team = defineAgents<number, never, Facts>((agent) => {
  const taken = Math.floor(agent.state / ONE_STEP) + 1;
  agent.state = taken * ONE_STEP + step(agent.board, keys[agent.id]!, agent.state >>> 0, input.rounds);
  return taken < input.steps ? 'next' : 'done';
});

export function traffic(
  board: SharedArrayBuffer,
  load: TrafficInput,
  thread: number,
  threads: number,
): number {
  return sendTraffic(Blackboard.attach<Facts>(board), load, thread, threads);
}
