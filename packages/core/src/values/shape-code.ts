// Code for one shape. A loop over keys makes megamorphic loads and stores; these are monomorphic, and objects
// arrive with the hidden class that the same literal has in the user's code.
import { compile } from './compile.js';
import type { Output } from './output.js';

/** Compiling takes as long as about this many trips through the loop save. */
export const USES_BEFORE_COMPILING = 1000;

export type WriteFields = (
  writer: { readonly output: Output; value(value: unknown, depth: number): void },
  record: object,
  depth: number,
) => void;
export type ReadFields = (reader: { value(): unknown }) => object;

// Keys enter the source only as JSON string literals.
const quoted = (keys: readonly string[]) => keys.map((key) => JSON.stringify(key));

export function compileWriting(keys: readonly string[]): WriteFields | undefined {
  // Each field tests its own type, so V8 inlines only what that field needs.
  const statements = quoted(keys).map(
    (key) => `value = record[${key}];
      if (typeof value === 'number') output.number(value);
      else if (typeof value === 'string') output.string(value);
      else writer.value(value, depth);`,
  );
  return compile('writer, record, depth', `const { output } = writer; let value; ${statements.join('')}`);
}

export function compileReading(keys: readonly string[]): ReadFields | undefined {
  return compile('reader', `return { ${quoted(keys).map((key) => `${key}: reader.value()`)} };`);
}
