import { Blackboard } from '../blackboard/blackboard.js';
import { allocate, MIN_BYTES } from '../memory/allocate.js';
import type { Step } from './agent.js';
import { type Recruit, Shift } from './shift.js';
import { Turn } from './turn.js';

const kept: Turn[] = [];

/**
 * Keeps a turn that never runs, and through it one object of every class that a run uses. V8 collects a hidden
 * class that has no object, with all the code compiled for it, so a full collection between two runs would
 * otherwise send the whole runtime back to the interpreter.
 */
export function keepSpecimen(step: Step<unknown, unknown>, recruit: Recruit): void {
  if (kept.length > 0) return;
  const board = Blackboard.create({ bytes: MIN_BYTES }).buffer;
  const ticket = { id: '', memory: allocate(MIN_BYTES, 'a run'), board, agents: 1 };
  kept.push(new Turn(new Shift(ticket, step, recruit), 0, 0));
}
