import { Blackboard } from '@skua/agents';
import type { Pool } from '@skua/core';
import { total } from '../../kernels/arithmetic.js';
import type { Trial } from '../../measure/measure.js';
import { importBackend } from '../../pools/skua.js';
import { type AgentsInput, resultKeys, SETTING, SETTING_KEY, sumOf } from './step.js';
import type * as tasks from './tasks.js';
import { fill, type TrafficInput } from './traffic.js';

export type AgentsPool = Pool<typeof tasks>;

const LEAST_BOARD_BYTES = 256 * 1024;
const BOARD_BYTES_PER_KEY = 160;

export async function openPool(backend: string, threads: number): Promise<AgentsPool> {
  const { createPool } = await importBackend(backend);
  return createPool<typeof tasks>(new URL('./tasks.js', import.meta.url), { threads });
}

/** As in the ports, an iteration includes making the keys, the board and the agents, and reading the results. */
export function agentsTrial(pool: AgentsPool, input: AgentsInput): Trial {
  const run = async ({ agents, ...rest }: AgentsInput) => {
    await pool.broadcast('prepare', [{ agents, ...rest }]);
    const bytes = Math.max(LEAST_BOARD_BYTES, agents * BOARD_BYTES_PER_KEY);
    const board = Blackboard.create<tasks.Facts>({ bytes });
    board.set(SETTING_KEY, SETTING);
    const states = Array.from({ length: agents }, (_, id) => id + 1);
    const { failures } = await pool.tasks.team({ board: board.buffer, states });
    if (failures[0]) throw failures[0].error;
    return sumOf(board, resultKeys(agents));
  };
  return { run: () => run(input), warm: () => run({ ...input, agents: Math.min(input.agents, 1000) }) };
}

export function trafficTrial(pool: AgentsPool, input: TrafficInput): Trial {
  const { buffer } = fill(Blackboard.create<tasks.Facts>({ bytes: LEAST_BOARD_BYTES }));
  const share = (_: unknown, worker: number) =>
    pool.run('traffic', [buffer, input, worker, pool.threads], { worker });
  return { run: async () => total(await Promise.all(Array.from({ length: pool.threads }, share))) };
}
