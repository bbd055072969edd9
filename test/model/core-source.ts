import { expect, test } from 'vitest';
import { type Edit, explore, loadSource, type Scenario, verify } from './checker/index.js';

/** A name, the scenario that exposes it, what the checker must say, and the edit to a file in core's `shared/`. */
export type Bug = [string, string, RegExp, ...Edit];

const MODULES = ['layout.ts', 'records.ts', 'free-lists.ts', 'inbox.ts', 'gate.ts', 'sleep/sleep.ts'];
const pathOf = (file: string) => `core/src/shared/${file}`;

/** Declares a test that each scenario holds on core's shipped source, and one that each bug is caught. */
export function checkCore(
  scenarios: Record<string, (core) => Scenario>,
  bugs: Bug[],
  edits: Edit[] = [],
): void {
  const load = (...more: Edit[]) =>
    loadSource(
      MODULES.map(pathOf),
      [...edits, ...more].map(([file, from, to]) => [pathOf(file), from, to]),
    );

  test.each(Object.entries(scenarios))('%s', async (_, scenario) => verify(scenario(await load())));

  test.each(bugs)('catches %s', async (_, name, complaint, ...edit) => {
    const scenario = scenarios[name](await load(edit));
    expect(() => explore(scenario)).toThrow(complaint);
  });
}
