/** The TypeScript process. Like the other ports it takes `CONTENDER WORKLOAD:THREADS:NUMBER...`. */
import { measure, reportCell, type Trial } from '../../measure/measure.js';
import type { AgentsPool } from './on-skua.js';
import { runSequentially } from './step.js';

const [contender, ...cells] = process.argv.slice(2);
let pool: AgentsPool | undefined;

async function prepare(workload: string, threads: number, numbers: number[]): Promise<Trial> {
  const [first = 0, second = 0, third = 0] = numbers;
  const agents = { agents: first, steps: second, rounds: third };
  const traffic = { operations: first, writeEvery: second };
  if (contender === 'sequential') return { run: () => runSequentially(agents) };
  if (contender === 'map-by-messages') return (await import('./map-server.js')).mapTrial(threads, traffic);

  const { agentsTrial, openPool, trafficTrial } = await import('./on-skua.js');
  const fresh = pool?.threads !== threads;
  if (!pool || fresh) {
    await pool?.close();
    pool = await openPool(contender!, threads);
  }
  const trial = workload.startsWith('board') ? trafficTrial(pool, traffic) : agentsTrial(pool, agents);
  // New workers have the whole runtime to compile.
  return fresh ? { ...trial, warmMs: 1000 } : trial;
}

for (const cell of cells) {
  const [workload = '', ...fields] = cell.split(':');
  const [threads = 1, ...numbers] = fields.map(Number);
  const time = async () => measure(await prepare(workload, threads, numbers));
  if (!(await reportCell({ workload, threads }, time))) break;
}
process.exit();
