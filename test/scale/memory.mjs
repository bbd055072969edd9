// node memory.mjs BACKEND SCENARIO COUNT: handles COUNT fresh buffers of 1 MiB while one worker is stuck
// in a long task, and prints by how many MiB resident memory grew at its peak.
import assert from 'node:assert/strict';
import { latches, raise, reached } from '../support/latch.mjs';
import { freshBuffer } from './tasks.mjs';

const MIB = 2 ** 20;
const [backend, scenario, count] = process.argv.slice(2);
const { createPool } = await import(`@skua/${backend}`);
const pool = await createPool(new URL('./tasks.mjs', import.meta.url), { threads: 3 });

async function repeat(step) {
  for (let i = 0; i < count; i++) assert.equal(await step(), 1);
}

const scenarios = {
  arguments: () => repeat(() => pool.tasks.lastByte(freshBuffer(MIB))),
  results: () => repeat(async () => (await pool.tasks.freshBuffer(MIB)).at(-1)),
  copies: () => repeat(async () => (await pool.tasks.echo(new Uint8Array(MIB).fill(1, -1))).at(-1)),
  forks: async () => assert.equal(await pool.tasks.forkFreshBuffers(+count, MIB), +count),
};

const { started, release } = latches();
const stuck = pool.tasks.blockOn(started, release);
await reached(started);
const before = process.memoryUsage.rss();
let peak = before;
const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5);
await scenarios[scenario]();
clearInterval(sampler);
console.log(JSON.stringify(Math.round((Math.max(peak, process.memoryUsage.rss()) - before) / MIB)));
raise(release);
await stuck;
