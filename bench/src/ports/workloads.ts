/** The workloads that only the ports and `@skua/agents` run. A port receives `params` as numbers, in order. */
import type { Workload } from '../results/schema.js';
import { type AgentsInput, runSequentially } from './agents/step.js';
import { fill, sendTraffic, type TrafficInput } from './agents/traffic.js';
import { ARTICLE_ROUNDS, agentsWorkloadId, base, endToEnd, type Rounds, sweepRounds } from './experiment.js';

type Size = readonly [agents: number, steps: number];

/** Fewer steps where each costs more, so that an iteration stays short. */
const SIZES: Record<Exclude<Rounds, 0>, { compiled: Size; python: Size }> = {
  200: { compiled: [1000, 10], python: [40, 10] },
  2000: { compiled: [400, 10], python: [10, 10] },
  [ARTICLE_ROUNDS]: { compiled: [64, 10], python: [4, 5] },
  500000: { compiled: [4, 10], python: [2, 1] },
};

const count = (value: number) => value.toLocaleString('en');

function agents(id: string, input: AgentsInput): Workload {
  const cost = input.rounds === 0 ? 'empty' : `${count(input.rounds)} rounds each`;
  return {
    id,
    group: 'agents',
    title: `${count(input.agents)} agents × ${input.steps} ${input.steps === 1 ? 'step' : 'steps'}, ${cost}`,
    description:
      'A step reads a setting from the blackboard, computes rounds of xorshift, writes a result and queues the next step.',
    ops: input.agents * input.steps,
    unit: 'step',
    params: { ...input },
    answer: String(runSequentially(input)),
  };
}

function traffic(id: string, input: TrafficInput): Workload {
  const mix = input.writeEvery === 0 ? 'reads' : `operations, one in ${input.writeEvery} a write`;
  return {
    id,
    group: 'agents',
    title: `Shared store: ${count(input.operations)} ${mix}`,
    description:
      'The threads share the operations, on 1,024 keys that hold numbers. Each read waits for its value.',
    ops: input.operations,
    unit: 'operation',
    params: { ...input },
    answer: String(sendTraffic(fill(new Map<string, number>()), input, 0, 1)),
  };
}

export function portWorkloads(threads: number): Workload[] {
  // Every thread gets the same number of agents.
  const sized = (contender: string, rounds: number, [least, steps]: Size) =>
    agents(agentsWorkloadId(contender, rounds), {
      agents: Math.ceil(least / threads) * threads,
      steps,
      rounds,
    });
  return [
    agents('agents', { agents: 1000, steps: 10, rounds: 0 }),
    agents('agents-crowd', { agents: 100_000, steps: 10, rounds: 0 }),
    sized(endToEnd.from, 0, [100, 10]),
    ...sweepRounds
      .filter((rounds) => rounds !== 0)
      .flatMap((rounds) => [
        sized(endToEnd.to, rounds, SIZES[rounds].compiled),
        sized(base, rounds, SIZES[rounds].python),
      ]),
    traffic('board-reads', { operations: 400_000, writeEvery: 0 }),
    traffic('board-mixed', { operations: 400_000, writeEvery: 10 }),
    traffic('board-mixed-few', { operations: 4000, writeEvery: 10 }),
    {
      id: 'skewed-small',
      group: 'trees',
      title: 'Skewed tree, 40,000 leaves',
      description: 'The skewed tree at a size that Python finishes in a fraction of a second.',
      ops: 40_000,
      unit: 'leaf',
      params: {},
      answer: '3485439438',
    },
  ];
}
