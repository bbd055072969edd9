import { expect } from 'vitest';
import { explore, type Scenario } from './explore.js';

/** Explores inside a test. With `SKUA_MODEL_COUNTS=1`, prints how much was covered. */
export function verify(scenario: Scenario): void {
  const { interleavings, executions } = explore(scenario);
  // With a single execution, the threads never met.
  expect(executions).toBeGreaterThan(1);
  if (!process.env.SKUA_MODEL_COUNTS) return;
  const name = expect.getState().currentTestName;
  const counts = `${interleavings.toLocaleString('en')} interleavings, ${executions.toLocaleString('en')} distinct`;
  process.stdout.write(`${name}: bound ${scenario.preemptions}, ${counts}\n`);
}
