// KEY=secret npx tsx main.ts email phone < users.ndjson > safe.ndjson
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createPool } from 'skua';
import type * as tasks from './tasks.js';

const fields = process.argv.slice(2);
const key = process.env.KEY;
if (!key) throw new Error('Set KEY to the secret for the hashes.');

const pool = await createPool<typeof tasks>(new URL('./tasks.js', import.meta.url));
const lines = createInterface({ input: process.stdin, crlfDelay: Infinity });
// Records come out in the order in which they went in, and a slow reader slows the input down.
await pipeline(pool.mapStream('pseudonymise', lines, { args: [fields, key] }), process.stdout);
await pool.close();
