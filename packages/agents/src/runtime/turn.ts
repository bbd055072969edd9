import { inspect } from 'node:util';
import { skuaError } from '@skua/core/values';
import type { Blackboard } from '../blackboard/blackboard.js';
import type { Agent } from './agent.js';
import { type AgentStatus, DONE, FAILED, STATUSES, THINKING, TOOL } from './roster.js';
import type { Run } from './run.js';

/** What a turn needs from the thread that runs it. */
export interface Surroundings {
  readonly run: Run;
  readonly board: Blackboard;
  /** Settles as `work` does, or rejects when the run is halted. */
  interruptible<Result>(work: () => Result): Promise<Awaited<Result>>;
  /** Says that there may be agents in the ready queue. */
  wake(): void;
}

/** One step of one agent, from leaving idle to whatever comes next. The step function gets it as its `Agent`. */
export class Turn implements Agent<unknown, unknown> {
  readonly id: number;
  readonly messages: readonly unknown[];
  state: unknown;
  readonly #around: Surroundings;
  #tools = 0;
  #over = false;

  /** `mail` is what the roster gave when it made the agent think. */
  constructor(around: Surroundings, id: number, mail: number) {
    const { run } = around;
    this.#around = around;
    this.id = id;
    this.messages = run.open(mail);
    this.state = run.loadState(id);
  }

  get count(): number {
    return this.#around.run.agents;
  }

  get board(): Blackboard {
    return this.#around.board;
  }

  send(to: number, message: unknown): boolean {
    this.#checkCurrent('send');
    const { run } = this.#around;
    const accepted = run.send(run.checkId(to), message);
    this.#around.wake();
    return accepted;
  }

  async tool<Args extends unknown[], Result>(
    fn: (...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    this.#checkCurrent('tool');
    const { roster } = this.#around.run;
    if (this.#tools++ === 0) roster.move(this.id, THINKING, TOOL);
    try {
      return await this.#around.interruptible(() => fn(...args));
    } finally {
      if (--this.#tools === 0 && !this.#over) roster.move(this.id, TOOL, THINKING);
    }
  }

  statusOf(id: number): AgentStatus {
    this.#checkCurrent('statusOf');
    const { run } = this.#around;
    return STATUSES[run.roster.statusOf(run.checkId(id))]!;
  }

  /**
   * Saves the state and does as the step said. Returns whether another step is due. The agent is then still
   * thinking, and the caller must give it that step or queue it.
   */
  finish(next: unknown): boolean {
    this.#close();
    if (next !== 'next') return this.#rest(next);
    this.#around.run.saveState(this.id, this.state);
    return true;
  }

  fail(): void {
    const { run } = this.#around;
    this.#close();
    run.open(run.roster.end(this.id, FAILED));
  }

  #rest(next: unknown): boolean {
    if (next !== 'wait' && next !== 'done') {
      throw skuaError(
        'ERR_SKUA_AGENT',
        `A step of agent ${this.id} returned ${inspect(next)}. Return 'next', 'wait' or 'done'.`,
      );
    }
    const { run } = this.#around;
    run.saveState(this.id, this.state);
    if (next === 'wait') return !run.roster.wait(this.id);
    run.open(run.roster.end(this.id, DONE));
    return false;
  }

  #close(): void {
    if (!this.#over && this.#tools > 0) this.#around.run.roster.move(this.id, TOOL, THINKING);
    this.#over = true;
  }

  #checkCurrent(method: string): void {
    if (!this.#over) return;
    throw skuaError(
      'ERR_SKUA_AGENT',
      `Agent ${this.id} called ${method}() after its step had ended. Await that work before the step returns.`,
    );
  }
}
