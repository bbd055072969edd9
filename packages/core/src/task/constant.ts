import { NONE } from '../shared/queues.js';
import type { TaskFunction } from './frames.js';

/**
 * What all the pieces of one parallel loop or map have in common. It reaches each worker once, however many
 * pieces that worker runs. As the first argument of an internal fork it is passed by reference.
 */
export class Constant {
  readonly functions: readonly TaskFunction[];
  /** Deeply frozen, so that no piece can tell which others ran on its thread. */
  readonly args: readonly unknown[];
  /** Its copy in the region, made when the first piece is published. */
  record = NONE;
  /** How many indexes this thread currently gives to one piece. */
  grain = 1;

  constructor(functions: readonly TaskFunction[], args: readonly unknown[]) {
    this.functions = functions;
    this.args = args;
  }
}
