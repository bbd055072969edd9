/** A Vitest reporter that names each skipped test, and fails the run for it under SKUA_REQUIRE_ALL=1. */
export class SkipReporter {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    if (skipped.length === 0) return;
    const reasons = new Map();
    for (const test of skipped) {
      const reason = `${test.module.relativeModuleId}: ${test.result().note ?? test.parent.name ?? test.name}`;
      reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
    }
    for (const [reason, count] of reasons) console.log(`Skipped ${count} in ${reason}`);
    if (process.env.SKUA_REQUIRE_ALL === '1') {
      console.error('SKUA_REQUIRE_ALL=1 allows no skipped test.');
      process.exitCode = 1;
    }
  }
}
