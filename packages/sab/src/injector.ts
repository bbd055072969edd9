import type { Injector } from '@skua/core/backend';
import { NONE } from './layout.js';
import type { Ring } from './ring.js';

/** A ring per lane. */
export class RingInjector implements Injector {
  readonly #rings: readonly Ring[];
  readonly #allLanes: number;

  constructor(rings: readonly Ring[]) {
    this.#rings = rings;
    this.#allLanes = (1 << rings.length) - 1;
  }

  push(lane: number, id: number): boolean {
    return this.#rings[lane]!.push(id);
  }

  take(lanes: number): number {
    for (let rest = lanes & this.#allLanes; rest !== 0; rest &= rest - 1) {
      const id = this.#lowest(rest).take();
      if (id !== NONE) return id;
    }
    return NONE;
  }

  isEmpty(lanes: number): boolean {
    for (let rest = lanes & this.#allLanes; rest !== 0; rest &= rest - 1) {
      if (!this.#lowest(rest).isEmpty()) return false;
    }
    return true;
  }

  #lowest(lanes: number): Ring {
    return this.#rings[31 - Math.clz32(lanes & -lanes)]!;
  }
}
