// Usage: scenario.mjs BACKEND SCENARIO. Most scenarios never close their pool, and await nothing at the top level.
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

const [backend, scenario] = process.argv.slice(2);
const { createPool } = await import(`@skua/${backend}`);
const LINES = 300;

async function drain(values) {
  let count = 0;
  for await (const _ of values) count++;
  return count;
}

async function logAll(pool) {
  await pool.tasks.logEverywhere(LINES);
  await pool.map('log', ['item'], { args: [LINES] });
  await pool.tasks.logAndFail(LINES).catch(() => {});
}

const exits = [];
process.on('worker', (worker) => exits.push(once(worker, 'exit')));

const scenarios = {
  unused: () => 'created',

  /** Between its steps nothing but the pool keeps the process alive. */
  async working(pool) {
    return [
      await pool.tasks.sleep(30),
      await setTimeout(30).then(() => pool.run('compute', [30], { worker: 1, timeout: 1e6 })),
      await pool.broadcast('sleep', [10]),
      await pool.map('sleep', [10, 10]),
      await drain(pool.mapStream('sleep', [10, 10], { window: 1 })),
      await drain(pool.iterate('countLater', [50], { window: 1 })),
    ];
  },

  /** Nothing here is work that anyone waits for. */
  async abandoned(pool) {
    await pool.tasks.leaveInterval();
    await pool.iterate('count', [Infinity]).next();
    await pool.mapStream('echo', new Array(5000)).next();
    return pool.run('sleep', [1e6], { timeout: 5 }).catch((error) => error.name);
  },

  async closedOverAbandoned(pool) {
    const outcome = await scenarios.abandoned(pool);
    await pool.close();
    return outcome;
  },

  async idle(pool) {
    await pool.broadcast('sleep', [1]);
    await pool.iterate('count', [Infinity]).next();
    // Compilers and collectors may still be busy, so this looks for one quiet period.
    for (let attempt = 0; attempt < 100; attempt++) {
      const before = process.cpuUsage();
      await setTimeout(200);
      const { user, system } = process.cpuUsage(before);
      if (user + system < 2000) return 'quiet';
    }
    return 'busy';
  },

  logThenEnd: logAll,

  async logThenClose(pool) {
    await logAll(pool);
    await pool.run('logAtShutdown', [LINES]);
    await pool.close();
    process.exit();
  },

  async logThenCloseIntoFullPipe(pool) {
    await logAll(pool);
    await pool.run('logAtShutdown', [LINES]);
    // Corked, the stream holds its output back as a full pipe would, until the last worker has gone.
    process.stdout.cork();
    Promise.all(exits).then(() => setImmediate(() => process.stdout.uncork()));
    await pool.close();
    process.exit();
  },

  async forceCloseIntoStalledPipe(pool) {
    await pool.run('logAtShutdown', [LINES]);
    process.stdout.cork();
    await pool.close({ timeout: 100 });
    process.exit();
  },
};

createPool(new URL('../tasks/process.mjs', import.meta.url), { threads: 2 })
  .then(scenarios[scenario])
  .then((outcome) => outcome && console.log(JSON.stringify(outcome)));
