import { expect } from 'vitest';

export const LAP_TASKS = new URL('./lap-tasks.mjs', import.meta.url);

/** Uses up a worker's fork handles while it holds some. Says how many forks that took. */
export async function crossTheLap(pool): Promise<number> {
  const { forks, answers } = await pool.tasks.holdAcrossTheLap(2);
  const level = [...Array.from({ length: 40 }, (_, i) => (i * 7) % 40), 'later', 'ERR_SKUA_INVALID_HANDLE'];
  expect(answers).toEqual([level, level, level]);
  return forks;
}
