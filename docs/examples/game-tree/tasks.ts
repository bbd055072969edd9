import { parallelFind } from 'skua';
import { isWon, type Jump, legalJumps, play } from './board.js';

/** The first line of play that leaves one peg, if there is one. It is the same on any number of threads. */
export function solve(pegs: number, rows: number): Jump[] | undefined {
  if (isWon(pegs)) return [];
  // A hit cancels the searches of all later jumps, however deep they have got.
  return parallelFind(0, legalJumps(pegs, rows).length, solveAfter, pegs, rows);
}

export function solveAfter(index: number, pegs: number, rows: number): Jump[] | undefined {
  const jump = legalJumps(pegs, rows)[index]!;
  const rest = solve(play(pegs, jump), rows);
  return rest && [jump, ...rest];
}
