import type { Blackboard } from '../blackboard/blackboard.js';
import type { AgentStatus } from './roster.js';

/** What a step sees of its agent. It is good for that step only. */
export interface Agent<State, Message = never, Schema extends object = Record<string, unknown>> {
  /** Its index in the run's `states`. */
  readonly id: number;
  /** How many agents the run has. */
  readonly count: number;
  /** Change it or replace it. It is copied to shared memory when the step ends, unless the step throws. */
  state: State;
  /** All that arrived since its last step began, oldest first. Each message is offered to one step only. */
  readonly messages: readonly Message[];
  readonly board: Blackboard<Schema>;
  /** Leaves a copy in an agent's mailbox, waking it if it waits. Returns false if it is done or has failed. */
  send(to: number, message: Message): boolean;
  /**
   * Calls `fn(...args)` on this thread, with the status `'tool'` until it settles. Other agents use the thread
   * meanwhile. Rejects as soon as the run is cancelled, even if `fn` never settles.
   */
  tool<Args extends unknown[], Result>(
    fn: (...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>>;
  /** What an agent is doing at this instant. */
  statusOf(id: number): AgentStatus;
}

/** `'next'` queues another step, `'wait'` does so once there is a message, and `'done'` ends the agent. */
export type Next = 'next' | 'wait' | 'done';

export type Step<State, Message = never, Schema extends object = Record<string, unknown>> = (
  agent: Agent<State, Message, Schema>,
) => Next | Promise<Next>;
