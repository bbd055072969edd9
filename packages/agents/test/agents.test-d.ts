import { Blackboard, defineAgents, type RunResult } from '@skua/agents';
import type { Pool } from '@skua/core';
import { expectTypeOf } from 'vitest';

interface Facts {
  count: number;
  plan: { steps: string[] };
  [key: `note:${number}`]: string;
}

const board = Blackboard.create<Facts>({ bytes: 2 ** 16 });
expectTypeOf(board.get('plan')).toEqualTypeOf<{ steps: string[] } | undefined>();
expectTypeOf(board.get(`note:${1}`)).toEqualTypeOf<string | undefined>();
expectTypeOf(board.add('count', 1)).toBeNumber();
board.update('plan', (plan) => ({ steps: [...(plan?.steps ?? []), 'more'] }));
// @ts-expect-error There is no such key.
board.get('other');
// @ts-expect-error The key holds a number.
board.set('count', 'one');
// @ts-expect-error The key holds no number.
board.add('plan', 1);
// @ts-expect-error An update cannot wait.
board.update('count', async () => 1);

const untyped = Blackboard.attach(board.buffer);
expectTypeOf(untyped.get('anything')).toBeUnknown();
untyped.add('anything', 1);
untyped.compareAndSet('anything', 1, 'two');

const team = defineAgents<{ total: number }, number, Facts>(async (agent) => {
  expectTypeOf(agent.messages).toEqualTypeOf<readonly number[]>();
  expectTypeOf(await agent.tool(async (text: string) => text.length, 'text')).toBeNumber();
  // @ts-expect-error Messages are numbers.
  agent.send(0, 'text');
  return agent.state.total > 0 ? 'done' : 'wait';
});
// @ts-expect-error A step says what comes next.
defineAgents(() => {});

declare const pool: Pool<{ team: typeof team }>;
const run: RunResult<{ total: number }> = await pool.tasks.team({
  board: board.buffer,
  states: [{ total: 0 }],
});
// @ts-expect-error A state has a total.
pool.tasks.team({ board: board.buffer, states: [run.steps] });
