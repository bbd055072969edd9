import { letCompilerFinish } from '../measure/warm-up.js';
import type { Caller, CallerOptions } from './caller.js';
import { type PiscinaCaller, peers } from './peers.js';
import { asCaller, openSkua, type SkuaOptions, type SkuaPool, schedulerCounters } from './skua.js';

const PRIMING_BURSTS = 20;
const PRIMING_BURST = 400;

interface Open {
  primed?: boolean;
  readonly key: string;
  readonly pool: { close(): Promise<unknown>; readonly settings?: string | undefined };
  readonly counters?: (() => Record<string, number>) | undefined;
}

/** Gives workloads the pool of this process's contender. Workloads that ask for the same options share one. */
export class Stage {
  readonly contender: string;
  readonly threads: number;
  #open: Open | undefined;

  constructor(contender: string, threads: number) {
    this.contender = contender;
    this.threads = threads;
  }

  get isPeer(): boolean {
    return Object.hasOwn(peers, this.contender);
  }

  get counters(): Open['counters'] {
    return this.#open?.counters;
  }

  get settings(): string | undefined {
    return this.#open?.pool.settings;
  }

  skua(options: SkuaOptions = {}): Promise<SkuaPool> {
    return this.hold(options, () => openSkua(this.contender, this.threads, options), schedulerCounters);
  }

  piscina(options: CallerOptions): Promise<PiscinaCaller> {
    return this.hold(options, () => peers.piscina(this.threads, options));
  }

  async caller(options: CallerOptions = {}): Promise<Caller> {
    if (this.isPeer) {
      return this.hold(options, () => peers[this.contender as keyof typeof peers](this.threads, options));
    }
    const { pipelined: _forPeers, ...skuaOptions } = options;
    return asCaller(await this.skua(skuaOptions));
  }

  /** Opens a pool unless the one that is open has the same options. No two are ever open at once. */
  async hold<Pool extends Open['pool']>(
    options: unknown,
    open: () => Promise<Pool>,
    count?: (pool: Pool) => Record<string, number>,
  ): Promise<Pool> {
    const key = JSON.stringify(options);
    if (this.#open?.key === key) return this.#open.pool as Pool;
    await this.close();
    const pool = await open();
    this.#open = { key, pool, counters: count && (() => count(pool)) };
    return pool;
  }

  /**
   * Makes enough calls for V8 to optimise the pool's own code, once for each pool. A warm-up of fixed length
   * would give the fewest calls to the slowest contender.
   */
  async prime(call: Caller['call']): Promise<void> {
    if (this.#open!.primed) return;
    this.#open!.primed = true;
    for (let burst = 0; burst < PRIMING_BURSTS; burst++) {
      await Promise.all(Array.from({ length: PRIMING_BURST }, (_, index) => call('echo', index)));
      if (burst % 4 === 3) await letCompilerFinish();
    }
  }

  async close(): Promise<void> {
    await this.#open?.pool.close();
    this.#open = undefined;
  }
}
