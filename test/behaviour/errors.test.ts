import { isSkuaError } from '@skua/core';
import { describe, expect, test } from 'vitest';
import { places, submissions } from './routes.js';
import { backends, reasonOf, taskModule } from './setup.js';

/** `attempt` has a task run with one argument, and gives what it threw. */
function errorsSurvive(attempt: (name: string, value: unknown) => Promise<unknown>) {
  test('an error keeps its class, message, stack and cause', async () => {
    const error = await attempt('throwKind', 'typeError');
    expect(error).toBeInstanceOf(TypeError);
    expect(error).toMatchObject({ message: 'wrong type', stack: expect.stringContaining('routes.mjs') });
    expect(error.cause).toBeInstanceOf(SyntaxError);
    expect(await attempt('throwKind', 'domException')).toMatchObject({ name: 'AbortError', message: 'stop' });
    expect((await attempt('throwKind', 'aggregate')).errors).toEqual([new URIError('first'), 2]);
  });

  test('an error keeps its name and own fields, less those that cannot be copied', async () => {
    const error = await attempt('throwKind', 'subclass');
    expect(error).toBeInstanceOf(RangeError);
    expect({ ...error }).toEqual({ name: 'QuotaError', limit: { bytes: 10n } });
    expect((await attempt('throwKind', 'hostile')).message).toBe('hostile');
    const cyclic = await attempt('throwKind', 'cyclic');
    expect(cyclic.cause).toBe(cyclic);
  });

  test('whatever is thrown rejects', async () => {
    for (const value of [undefined, null, 0, false, '', 'text', { code: 7 }]) {
      expect(await attempt('throwValue', value)).toStrictEqual(value);
    }
    for (const kind of ['function', 'symbol']) expect(await attempt('throwKind', kind)).toBeDefined();
  });
}

describe.each(places)('errors between tasks $place', ({ routes, prepare }) => {
  const call = prepare();

  describe.each(routes)('by %s', (route) => {
    errorsSurvive((name, value) => reasonOf(call('via', route, name, value)));

    test('the parent catches a copy, wherever the child ran', async () => {
      expect(await call('catchSubclass', route)).toEqual({ isSubclass: false, isBuiltIn: true });
    });
  });
});

describe.each(backends)('errors of calls on $name', ({ share }) => {
  const shared = share(taskModule('routes'), { resourceLimits: { stackSizeMb: 2 } });

  describe.each(Object.entries(submissions))('by %s', (_, submit) => {
    const attempt = async (name, value) => reasonOf(submit(await shared(), name, value));
    errorsSurvive(attempt);

    test('an async task rejects with whatever it throws', async () => {
      for (const value of [undefined, new EvalError('later')]) {
        expect(await attempt('rejectValue', value)).toStrictEqual(value);
      }
    });
  });

  test("an error's stack ends with its task", async () => {
    const { stack } = await reasonOf((await shared()).tasks.fail('no'));
    expect(stack.split('\n').slice(1)).toEqual([expect.stringMatching(/at fail .*\.mjs/)]);
  });

  test("isSkuaError tells Skua's errors from all others", async () => {
    const { tasks } = await shared();
    const remote = await reasonOf(tasks.makeFunction());
    const codes = [undefined, 'ERR_SKUA_NOT_COPYABLE', 'ERR_SKUA_CLOSED'];
    expect(codes.map((code) => isSkuaError(remote, code))).toEqual([true, true, false]);
    const others = [undefined, null, 'ERR_SKUA_CLOSED', new Error('plain'), { code: 'ENOENT' }, { code: 20 }];
    expect(others.filter((error) => isSkuaError(error))).toEqual([]);
  });

  test('a failure harms neither its neighbours nor its worker', async () => {
    const pool = await shared();
    const threads = await pool.broadcast('thread', []);
    const outcomes = await Promise.allSettled([
      pool.tasks.echo(1),
      pool.tasks.fail('no'),
      pool.tasks.echo(3),
    ]);
    expect(outcomes.map((outcome) => outcome.value ?? outcome.reason.message)).toEqual([1, 'no', 3]);
    await expect(pool.tasks.throwKind('overflow')).rejects.toThrow(RangeError);
    expect(await pool.broadcast('thread', [])).toEqual(threads);
  });
});
