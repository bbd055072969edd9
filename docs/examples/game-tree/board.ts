// Peg solitaire on a triangle. A position has one bit for each hole that holds a peg.

export interface Jump {
  from: number;
  over: number;
  to: number;
}

const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [0, -1],
  [-1, 0],
  [-1, -1],
] as const;

/** Holes are numbered from the top, row by row. */
const hole = (row: number, column: number) => (row * (row + 1)) / 2 + column;

function jumpsOf(rows: number): Jump[] {
  const jumps: Jump[] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column <= row; column++) {
      for (const [down, right] of DIRECTIONS) {
        const [toRow, toColumn] = [row + 2 * down, column + 2 * right];
        if (toRow >= rows || toColumn < 0 || toColumn > toRow) continue;
        jumps.push({
          from: hole(row, column),
          over: hole(row + down, column + right),
          to: hole(toRow, toColumn),
        });
      }
    }
  }
  return jumps;
}

/** Every hole but the top one holds a peg. */
export const opening = (rows: number) => 2 ** hole(rows, 0) - 2;

export const isWon = (pegs: number) => (pegs & (pegs - 1)) === 0;

const jumpsByRows: Jump[][] = [];

export function legalJumps(pegs: number, rows: number): Jump[] {
  const hasPeg = (hole: number) => ((pegs >> hole) & 1) === 1;
  jumpsByRows[rows] ??= jumpsOf(rows);
  return jumpsByRows[rows].filter(({ from, over, to }) => hasPeg(from) && hasPeg(over) && !hasPeg(to));
}

export const play = (pegs: number, { from, over, to }: Jump) => pegs ^ (1 << from) ^ (1 << over) ^ (1 << to);
