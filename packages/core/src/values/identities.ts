import { skuaError } from '../errors.js';

/** Up to here a scan beats a `Map`, which has to give each object a hash. */
const SCAN_LIMIT = 32;
/** What one `Map` can hold. */
const CAPACITY = 2 ** 24;

/** A list that is emptied by overwriting, because setting an array's length calls into the runtime. */
export class ObjectList {
  size = 0;
  items: (object | undefined)[] = [undefined];

  add<T extends object>(item: T): T {
    this.items[this.size++] = item;
    return item;
  }

  truncate(size: number): void {
    if (size === 0 && this.size > 1024) this.items = [undefined];
    else for (let i = size; i < this.size; i++) this.items[i] = undefined;
    this.size = size;
  }
}

/** Numbers objects in order of first appearance. */
export class Identities {
  readonly list = new ObjectList();
  /** Until an object comes twice, a `Set` will do. It is smaller, and takes one look-up in place of two. */
  #index: Set<object | undefined> | Map<object | undefined, number> | undefined;

  /** The number of an object seen before. A new one is given the next number, and -1 is returned. */
  visit(item: object): number {
    const { items, size } = this.list;
    if (size >= SCAN_LIMIT) return this.#visitIndexed(item);
    for (let i = 0; i < size; i++) if (items[i] === item) return i;
    this.list.add(item);
    return -1;
  }

  truncate(size: number): void {
    if (size <= SCAN_LIMIT) this.#index = undefined;
    else for (let i = size; i < this.list.size; i++) this.#index?.delete(this.list.items[i]);
    this.list.truncate(size);
  }

  #visitIndexed(item: object): number {
    const { items, size } = this.list;
    this.#index ??= new Set(items.slice(0, size));
    if (this.#index instanceof Set) {
      if (size < CAPACITY && this.#index.add(item).size > size) {
        this.list.add(item);
        return -1;
      }
      this.#index = new Map();
      for (let i = 0; i < size; i++) this.#index.set(items[i], i);
    }
    const known = this.#index.get(item);
    if (known !== undefined) return known;
    if (size === CAPACITY) {
      throw skuaError(
        'ERR_SKUA_LIMIT',
        `Cannot copy a value of more than ${CAPACITY} objects. Send it in parts, or as typed arrays.`,
      );
    }
    this.#index.set(item, size);
    this.list.add(item);
    return -1;
  }
}
