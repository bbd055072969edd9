// Code for one shape. A loop over keys makes megamorphic loads and stores; these are monomorphic, and objects
// arrive with the hidden class that the same literal has in the user's code.

/** Compiling takes as long as about this many trips through the loop save. */
export const USES_BEFORE_COMPILING = 1000;

export type WriteFields = (
  writer: { value(value: unknown, depth: number): void },
  record: object,
  depth: number,
) => void;
export type ReadFields = (reader: { value(): unknown }) => object;

/** Undefined where Node runs with `--disallow-code-generation-from-strings`. The loops then stay in use. */
function compile<T>(parameters: string, body: string): T | undefined {
  try {
    return new Function(parameters, body) as T;
  } catch {
    return undefined;
  }
}

// Keys enter the source only as JSON string literals.
const quoted = (keys: readonly string[]) => keys.map((key) => JSON.stringify(key));

export function compileWriting(keys: readonly string[]): WriteFields | undefined {
  const statements = quoted(keys).map((key) => `writer.value(record[${key}], depth);`);
  return compile('writer, record, depth', statements.join(''));
}

export function compileReading(keys: readonly string[]): ReadFields | undefined {
  return compile('reader', `return { ${quoted(keys).map((key) => `${key}: reader.value()`)} };`);
}
