// npx tsx main.ts [n]
import { createPool } from 'skua'; // or 'skua/native', or 'skua/mutex'
import type * as tasks from './tasks.js';

const pool = await createPool<typeof tasks>(new URL('./tasks.js', import.meta.url));
console.log(await pool.tasks.fib(Number(process.argv[2] ?? 40)));
await pool.close();
