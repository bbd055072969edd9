// npx tsx main.ts [rows, at most 7]
import { createPool } from 'skua';
import { opening } from './board.js';
import type * as tasks from './tasks.js';

const rows = Number(process.argv[2] ?? 6);
const pool = await createPool<typeof tasks>(new URL('./tasks.js', import.meta.url));
const line = await pool.run('solve', [opening(rows), rows], { timeout: 60_000 });
await pool.close();

console.log(line?.map(({ from, over, to }) => `${from} over ${over} to ${to}`).join('\n') ?? 'no solution');
