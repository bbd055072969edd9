import { createPool } from 'skua';
import { Blackboard } from 'skua/agents';
import type * as tasks from './tasks.js';

const pool = await createPool<typeof tasks>(new URL('./tasks.js', import.meta.url));
const board = Blackboard.create<tasks.Facts>({ bytes: 2 ** 20 });
board.set('seen:/0', true);

const states = Array.from({ length: 8 }, (_, id) => ({ todo: id === 0 ? ['/0'] : [], fetched: 0 }));
const run = await pool.tasks.crawl({ board: board.buffer, states });
await pool.close();

const pages = run.states.reduce((sum, crawler) => sum + crawler.fetched, 0);
console.log(`${pages} pages, ${board.get('words')} words`);
console.log(`${run.outcome}: ${run.waiting.length} waiting, ${run.failures.length} failed`);
