/** One listener per signal. A listener per call would take quadratic time to remove, and draw a leak warning. */
export class Signals<T> {
  readonly #watches = new Map<AbortSignal, { members: Set<T>; listener: () => void }>();
  readonly #onAbort: (member: T, reason: unknown) => void;

  constructor(onAbort: (member: T, reason: unknown) => void) {
    this.#onAbort = onAbort;
  }

  add(signal: AbortSignal, member: T): void {
    let watch = this.#watches.get(signal);
    if (watch === undefined) {
      const members = new Set<T>();
      const listener = () => {
        for (const each of members) this.#onAbort(each, signal.reason);
      };
      watch = { members, listener };
      this.#watches.set(signal, watch);
      signal.addEventListener('abort', listener);
    }
    watch.members.add(member);
  }

  delete(signal: AbortSignal, member: T): void {
    const watch = this.#watches.get(signal);
    if (!watch?.members.delete(member) || watch.members.size > 0) return;
    this.#watches.delete(signal);
    signal.removeEventListener('abort', watch.listener);
  }
}
