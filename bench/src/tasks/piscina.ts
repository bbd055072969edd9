/** The peers' tasks, and those that need piscina's own interface. */
import { move } from 'piscina';

export * from './flat.js';

export function handBack(buffer: ArrayBuffer): unknown {
  return move(buffer);
}
