/** Undefined where Node runs with `--disallow-code-generation-from-strings`. The caller then uses a loop. */
export function compile<T>(parameters: string, body: string): T | undefined {
  try {
    return new Function(parameters, body) as T;
  } catch {
    return undefined;
  }
}
