import { INDEX_MASK } from './records.js';

const PAGE_BITS = 10;
const PAGE_MASK = (1 << PAGE_BITS) - 1;
const KEPT_PAGES = 64;

const pageOf = (id: number) => (id & INDEX_MASK) >> PAGE_BITS;

/** A thread's private values for some of its live records. A `Map` would hash and rehash as they come and go. */
export class RecordTable<T extends object> {
  #pages: ((T | undefined)[] | undefined)[] = [];
  #pageCount = 0;
  size = 0;

  get(id: number): T | undefined {
    return this.#pages[pageOf(id)]?.[id & PAGE_MASK];
  }

  /** For a record that has no value. */
  add(id: number, value: T): void {
    (this.#pages[pageOf(id)] ??= this.#makePage())[id & PAGE_MASK] = value;
    this.size++;
  }

  /** For a record that has one. */
  delete(id: number): void {
    this.#pages[pageOf(id)]![id & PAGE_MASK] = undefined;
    if (--this.size > 0 || this.#pageCount <= KEPT_PAGES) return;
    this.#pages = [];
    this.#pageCount = 0;
  }

  #makePage(): (T | undefined)[] {
    this.#pageCount++;
    return new Array(PAGE_MASK + 1).fill(undefined);
  }
}
