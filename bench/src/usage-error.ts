/** A mistake in what the user passed. The command prints its message alone, without a stack. */
export class UsageError extends Error {}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
