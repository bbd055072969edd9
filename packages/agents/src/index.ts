export { Blackboard, type BlackboardOptions } from './blackboard/blackboard.js';
export type { Agent, Next, Step } from './runtime/agent.js';
export { defineAgents, type RunOptions, type RunResult } from './runtime/define-agents.js';
export type { AgentStatus } from './runtime/roster.js';
export type { AgentFailure } from './runtime/shift.js';
