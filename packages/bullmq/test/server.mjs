// One machine: serves the test tasks until its parent goes away.
import { serve } from '@skua/bullmq';
import { createPool } from '@skua/sab';

const [queue, options] = process.argv.slice(2);
const pool = await createPool(new URL('./tasks.mjs', import.meta.url), { threads: 2 });
await serve(pool, queue, JSON.parse(options));
process.stdin.on('end', () => process.exit()).resume();
console.log('serving');
