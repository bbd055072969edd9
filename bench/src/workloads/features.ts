import { total } from '../kernels/arithmetic.js';
import type { Trial } from '../measure/measure.js';
import { BACKENDS } from '../plan/contenders.js';
import { asCaller, type SkuaPool } from '../pools/skua.js';
import { type Definition, FEW_PROCESSES, on, trial, withBusyMain } from './definition.js';
import { burst } from './echo.js';
import type { Feature } from './feature-kinds.js';
import { FEATURES } from './feature-list.js';

const PISCINA_TASKS = new URL('../tasks/piscina.js', import.meta.url);
/** A feature that piscina has too gets a ratio, for which both must have reached their steady speed. */
const COMPARED = { warmMs: 400, timeMs: 30 };
const BRIEF = { warmMs: 20, timeMs: 15 };
const CALLS = 1000;

function timeFeature(name: string, feature: Feature, scale: 'small' | 'large'): Definition {
  const [count, size] = feature[scale];
  const timing = feature.piscina ? COMPARED : BRIEF;
  const title = feature.title.replace('#', size.toLocaleString('en'));
  return {
    id: `feature-${name}-${scale}`,
    title,
    description: `${title}: ${count.toLocaleString('en')} in each iteration.`,
    ops: count,
    unit: 'use',
    params: { feature: name, size: scale },
    answer: String(count),
    lineup({ most, thorough }) {
      if (feature.piscina) return on(most, ...(thorough ? BACKENDS : ['sab']), 'piscina');
      return thorough ? on(most, ...BACKENDS) : [];
    },
    mostProcesses: (contender) =>
      contender === 'native' || contender === 'mutex' ? FEW_PROCESSES : undefined,
    busyThreads: feature.inTask ? undefined : withBusyMain,
    async pooled(stage) {
      if (stage.isPeer) {
        const piscina = await stage.piscina({ module: PISCINA_TASKS, pipelined: true });
        await stage.prime(piscina.call);
        return { ...feature.piscina!(piscina, count, size), ...timing };
      }
      const pool = await stage.skua(feature.options);
      await stage.prime(asCaller(pool).call);
      return { ...feature.skua(pool, count, size), ...timing };
    },
  };
}

const experienced = new WeakSet<SkuaPool>();

async function useEveryFeature(pool: SkuaPool): Promise<void> {
  if (experienced.has(pool)) return;
  experienced.add(pool);
  for (const { skua, small, options } of Object.values(FEATURES))
    if (!options) await skua(pool, ...small).run();
}

const PLAIN = {
  calls: {
    ops: CALLS,
    unit: 'call',
    answer: String(CALLS * (CALLS - 1)),
    busyThreads: withBusyMain,
    use: ({ tasks }: SkuaPool): Trial => trial({ run: () => burst(CALLS, tasks.double), answer: total }),
  },
  forks: {
    ops: 1_346_268,
    unit: 'fork',
    answer: '832040',
    use: ({ tasks }: SkuaPool): Trial => ({ run: () => tasks.fib(30) }),
  },
};

/** V8 compiles for what it has seen, so a feature can slow code that does not use it. This pair would show it. */
function timePlain(kind: keyof typeof PLAIN, state: 'fresh' | 'used'): Definition {
  const { use, ...described } = PLAIN[kind];
  const pool = state === 'fresh' ? 'a fresh pool' : 'a pool that has used every other feature';
  return {
    ...described,
    id: `plain-${kind}-${state}`,
    title: `Plain ${kind} on ${pool}`,
    description: `${kind === 'calls' ? 'Bursts of calls with a number' : 'The forks of fib(30)'}, on ${pool}.`,
    lineup: () => on(1, 'sab'),
    async pooled(stage) {
      const skua = await stage.skua();
      if (state === 'used') await useEveryFeature(skua);
      return { ...use(skua), warmMs: COMPARED.warmMs };
    },
  };
}

export const workloads: Definition[] = [
  timePlain('calls', 'fresh'),
  timePlain('forks', 'fresh'),
  timePlain('calls', 'used'),
  timePlain('forks', 'used'),
  ...Object.entries(FEATURES).flatMap(([name, feature]) => [
    timeFeature(name, feature, 'small'),
    timeFeature(name, feature, 'large'),
  ]),
];
