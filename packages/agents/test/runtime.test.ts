import { Blackboard, defineAgents } from '@skua/agents';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { backends } from '../../../test/support/backends.js';
import * as tasks from './fixtures/agent-tasks.mjs';

const newBoard = () => Blackboard.create({ bytes: 2 ** 16 });
const coded = (code: string) => expect.objectContaining({ code });
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 2 });

/** What holds with any number of threads, and outside a pool. */
function anywhere(call) {
  const run = (name, states, board = newBoard(), bytes = undefined) =>
    call(name, { board: board.buffer, states, bytes });

  test.each([0, 1, 5000])('%i agents take every step once and keep their own states', async (agents) => {
    const board = newBoard();
    board.set('setting', 0.5);
    const states = Array.from({ length: agents }, (_, id) => ({ left: 4, note: 'n'.repeat(id % 90) }));
    const { states: after, ...result } = await run('count', states, board);
    expect(result).toEqual({ outcome: 'finished', steps: agents * 4, waiting: [], failures: [] });
    expect(JSON.stringify(after)).toBe(JSON.stringify(states).replaceAll('"left":4', '"left":0'));
    expect(board.get('total') ?? 0).toBe(agents * 2);
  });

  test('a state may change its type and size from step to step, in fixed memory', async () => {
    const { states, failures } = await run('morph', [0, 'x', [-0]], newBoard(), 2 ** 16);
    expect([states, failures]).toEqual([[-0, -0, -0], []]);
  });

  test('messages arrive once and in order, and an agent takes one step at a time', async () => {
    const states = new Array(12).fill({ rounds: 80, sent: 0, heard: new Array(12).fill(0) });
    const result = await run('gossip', states);
    expect(result).toMatchObject({ outcome: 'finished', failures: [] });
    expect(result.states.flatMap((state) => state.heard)).toEqual(new Array(144).fill(80));
  });

  test('a long conversation fits in little memory, and the run ends when everyone waits', async () => {
    const board = newBoard();
    const result = await run('relay', new Array(3).fill(20_000), board, 2 ** 16);
    expect(result).toMatchObject({ outcome: 'stalled', waiting: [0, 1, 2], failures: [] });
    expect(board.get('hops')).toBe(20_000);
  });

  test('a failing step fails its agent alone, which keeps its last state', async () => {
    const failing = ['throws', 'rejects', 'forgets', 'keepsFunction', 'sendsFunction', 'sendsToNobody'];
    const result = await run('scene', [...failing, 'finish', 'wait', 'mourns']);
    expect(result).toMatchObject({ outcome: 'stalled', waiting: [7] });
    expect(result.states).toEqual([...failing, 'finish', 'wait', { accepted: false }]);
    expect(result.failures[0].error).toBeInstanceOf(RangeError);
    expect(result.failures.map(({ agent, error }) => [agent, error.code ?? error.message])).toEqual([
      [0, 'sync'],
      [1, 'async'],
      [2, 'ERR_SKUA_AGENT'],
      [3, 'ERR_SKUA_NOT_COPYABLE'],
      [4, 'ERR_SKUA_NOT_COPYABLE'],
      [5, 'ERR_SKUA_AGENT'],
    ]);
  });

  test('running out of memory fails the sender, and its mailbox is given back', async () => {
    const result = await run('scene', ['floods', 'mourns'], newBoard(), 2 ** 16);
    expect(result.failures[0]).toEqual({ agent: 0, error: coded('ERR_SKUA_LIMIT') });
  });

  test('an agent is running a tool until its last one settles, and a tool may be a spawn', async () => {
    const { states } = await run('scene', ['usesTools', 'overlapsTools']);
    expect(states).toEqual([['thinking', 49, 'tool', 'thinking'], 'tool']);
  });

  test('busy agents let the event loop turn, and a finished step cannot reach the run', async () => {
    const board = newBoard();
    await run('scene', ['lingers', 'outlasts'], board);
    expect(board.get('late')).toEqual(['ERR_SKUA_AGENT', 'ERR_SKUA_AGENT']);
  });

  test('a run inherits nothing from earlier ones of the same size', async () => {
    // Each leaves its agents waiting, with states that take most of the memory.
    for (const agents of [700, 3, 600, 700, 650]) {
      const result = await run('scene', new Array(agents).fill('wait'), newBoard(), 2 ** 16);
      expect(result).toMatchObject({ outcome: 'stalled', steps: agents, failures: [] });
      expect(result.waiting).toHaveLength(agents);
    }
  });

  test('runs that share a thread stay apart', async () => {
    const board = newBoard();
    board.set('setting', 1);
    expect(await call('twoRuns', board.buffer)).toEqual([150, 250]);
  });

  test.each([
    [{ states: 3 }, 'ERR_SKUA_INVALID_OPTION'],
    [{ bytes: -1 }, 'ERR_SKUA_INVALID_OPTION'],
    [{ board: undefined }, 'ERR_SKUA_INVALID_ARGUMENT'],
    [{ states: new Array(5000).fill(0), bytes: 2 ** 16 }, 'ERR_SKUA_LIMIT'],
    [{ states: [new SharedArrayBuffer(1)] }, 'ERR_SKUA_NOT_COPYABLE'],
  ])('refuses bad options (%#)', async (options, code) => {
    const attempt = call('scene', { board: newBoard().buffer, states: ['finish'], ...options });
    await expect(attempt).rejects.toEqual(coded(code));
  });
}

anywhere((name, argument) => Reflect.get(tasks, name)(argument));

test('defineAgents refuses what is not a function', () => {
  expect(() => defineAgents({})).toThrow(coded('ERR_SKUA_INVALID_ARGUMENT'));
});

describe.each(backends)('on $name', ({ share }) => {
  const opening = share(new URL('./fixtures/agent-tasks.mjs', import.meta.url));
  let pool: Awaited<ReturnType<typeof opening>>;
  beforeAll(async () => {
    pool = await opening();
  });

  anywhere((name, argument) => pool.run(name, [argument]));

  const start = (states, options = {}, name = 'scene') => {
    const board = newBoard();
    return { board, running: pool.run(name, [{ board: board.buffer, states }], options) };
  };

  test('steps run on two threads at once, also after many quick ones', async () => {
    expect((await start(['meet', 'meet']).running).steps).toBe(2);
    expect((await start(new Array(8).fill(500), {}, 'quickThenMeet').running).steps).toBe(8 * 501);
  });

  test('a run needs nothing from the main thread', async () => {
    const board = newBoard();
    const running = pool.tasks.relay({ board: board.buffer, states: new Array(5).fill(1000) });
    await until(() => board.has('hops'));
    while (board.get('hops') !== 1000);
    expect((await running).outcome).toBe('stalled');
  });

  test.each(['forever', 'foreverAsync', 'hang'])('cancelling stops agents that %s', async (part) => {
    const controller = new AbortController();
    const { board, running } = start(new Array(4).fill(part), { signal: controller.signal });
    await until(() => board.get('steps') > 1000 || board.get('hanging') === 4);
    expect((await start(['finish']).running).outcome).toBe('finished');
    controller.abort(new Error('enough'));
    await expect(running).rejects.toThrow('enough');
    const steps = board.get('steps');
    await pool.broadcast('square', [1]);
    expect(board.get('steps')).toBe(steps);
  });

  test.each(['here', 'elsewhere'])('the death of a worker (%s) ends the run', async (part) => {
    await expect(start([part, part], { worker: 0 }).running).rejects.toEqual(coded('ERR_SKUA_WORKER_EXIT'));
    expect((await start(['meet', 'meet']).running).outcome).toBe('finished');
  });

  test('a run that is not exported fails whatever its size', async () => {
    await expect(pool.tasks.notExported(newBoard().buffer)).rejects.toEqual(coded('ERR_SKUA_NOT_A_TASK'));
  });
});
