/** A table that picks its own small integer keys. Several times cheaper than a `Map` or a `Set`. */
export class Slots<T extends object> {
  #values: (T | undefined)[] = [];
  /** The vacant keys, up to `#values.length - size`. Popping them would shrink the array, to grow again. */
  #vacant: number[] = [];
  size = 0;

  add(value: T): number {
    const vacancies = this.#values.length - this.size;
    const slot = vacancies > 0 ? this.#vacant[vacancies - 1]! : this.size;
    this.#values[slot] = value;
    this.size++;
    return slot;
  }

  get(slot: number): T | undefined {
    return this.#values[slot];
  }

  delete(slot: number): void {
    this.#values[slot] = undefined;
    this.#vacant[this.#values.length - this.size] = slot;
    if (--this.size === 0 && this.#values.length > 65_536) {
      this.#values = [];
      this.#vacant = [];
    }
  }

  /** A snapshot, so the table may change during a loop over it. */
  values(): T[] {
    return this.#values.filter((value) => value !== undefined);
  }
}
