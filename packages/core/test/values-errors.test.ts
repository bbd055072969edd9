import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { encodeThrown } from '../src/values/codec.js';
import { copyThrown } from '../src/values/copy.js';
import { deliver, nest, routes } from './values-routes.js';

const thrownRoutes = Object.entries<(value: unknown) => any>({
  encodeThrown: (value) => deliver(encodeThrown(value)),
  copyThrown,
});

const unnest = (value) => (value instanceof Error ? value : unnest(value.next));

function thrownBy(action: () => unknown): any {
  try {
    action();
  } catch (error) {
    return error;
  }
}

describe.each([...routes, ...thrownRoutes])('%s', (_, send) => {
  test('keeps the built-in class, message and stack', () => {
    const classes = [Error, TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError];
    for (const Class of [...classes, WebAssembly.RuntimeError]) {
      const error = new Class('wrong');
      const arrived = send(error);
      expect(arrived).not.toBe(error);
      expect(arrived.constructor).toBe(Class);
      expect([arrived.message, arrived.stack]).toEqual(['wrong', error.stack]);
      expect(Object.keys(arrived)).toEqual([]);
    }
    expect(new Error().stack).toContain('values-errors');
  });

  test('keeps a long message, whether or not the stack repeats it', () => {
    const long = 'why: 盗 '.repeat(200);
    const errors = [
      new Error(long),
      new DOMException(long, 'AbortError'),
      Object.assign(new Error(long), { stack: long }),
      Object.assign(new Error(long), { stack: undefined }),
      Object.assign(new Error('short'), { message: long }),
      thrownBy(() => Buffer.from('', long)),
    ];
    for (const error of errors) {
      for (const arrived of [send(error), send(nest(64, error))].map((value) => unnest(value)))
        expect([arrived.message, arrived.stack]).toEqual([error.message, error.stack]);
    }
  });

  test('keeps the name, cause and fields of a subclass', () => {
    class Missing extends RangeError {
      detail = { ids: new Set([1]) };
      override get name() {
        return 'Missing';
      }
    }
    const arrived = send(new Missing('gone', { cause: new TypeError('why') }));
    expect(arrived.constructor).toBe(RangeError);
    expect(arrived.name).toBe('Missing');
    expect(arrived.cause).toBeInstanceOf(TypeError);
    expect({ ...arrived }).toEqual({ detail: { ids: new Set([1]) } });
  });

  test("keeps Node's, the web's and other realms' errors", () => {
    expect(send(thrownBy(() => readFileSync('no such file')))).toMatchObject({
      code: 'ENOENT',
      syscall: 'open',
    });
    const invalid = thrownBy(() => Buffer.alloc(-1));
    expect(send(invalid)).toMatchObject({
      code: invalid.code,
      message: invalid.message,
      stack: invalid.stack,
    });
    const abort = new DOMException('stop', 'AbortError');
    expect(send(abort)).toBeInstanceOf(DOMException);
    expect(send(abort)).toMatchObject({ name: 'AbortError', message: 'stop', code: 20, stack: abort.stack });
    expect(send(runInNewContext('new TypeError("far")'))).toBeInstanceOf(TypeError);
    const aggregate = send(new AggregateError([new URIError('one')], 'all'));
    expect(aggregate).toBeInstanceOf(AggregateError);
    expect(aggregate.errors[0]).toBeInstanceOf(URIError);
  });

  test('drops the fields that cannot be copied', () => {
    const shared = { kept: true };
    const error = Object.assign(new Error('x'), { bad: { shared, f() {} }, good: { shared }, id: Symbol() });
    Object.defineProperty(error, 'trap', { enumerable: true, get: () => JSON.parse('{') });
    expect({ ...send(error) }).toEqual({ good: { shared } });
  });

  test('survives what cannot be copied far down a field', () => {
    const error = Object.assign(new Error('x'), { deep: nest(500, () => {}), code: 'E' });
    expect(send(error)).toMatchObject({ message: 'x', code: 'E' });
  });

  test('keeps circular and very long chains of causes', () => {
    const error = new Error('loop');
    error.cause = error;
    const arrived = send(error);
    expect(arrived.cause).toBe(arrived);
    let link = send(nest(300, 'first', (cause) => new Error('link', { cause })));
    for (let i = 0; i < 300; i++) link = link.cause;
    expect(link).toBe('first');
  });
});

describe.each(thrownRoutes)('%s', (_, send) => {
  test('delivers any thrown value that can be copied', () => {
    for (const value of [undefined, null, 0, 'text', { status: 404 }]) expect(send(value)).toEqual(value);
  });

  test('describes one that cannot', () => {
    expect(send(Symbol('odd')).message).toContain('Symbol(odd)');
    expect(send({ retry() {} }).message).toContain('value.retry');
    const hostile = {
      get field() {
        throw hostile;
      },
    };
    expect(send(hostile).code).toBe('ERR_SKUA_NOT_COPYABLE');
  });
});
