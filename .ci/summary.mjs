// Totals the tests of a CI run. A check that failed without a failing test counts as one failure.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const [folder, scriptStatus] = process.argv.slice(2);
let passed = 0;
let failed = scriptStatus === '0' ? 0 : 1;

for (const file of readdirSync(folder).filter((name) => name.endsWith('.status'))) {
  const name = basename(file, '.status');
  const succeeded = Number(readFileSync(join(folder, file), 'utf8')) === 0;
  const report = join(folder, `${name}.json`);
  const { numTotalTests = 0, numPassedTests = 0 } = existsSync(report)
    ? JSON.parse(readFileSync(report, 'utf8'))
    : {};
  const failures = Math.max(numTotalTests - numPassedTests, succeeded ? 0 : 1);
  console.log(`${failures === 0 ? 'ok  ' : 'FAIL'} ${name}`);
  passed += numPassedTests;
  failed += failures;
}

console.log(`${passed} passed, ${failed} failed`);
process.exit(failed === 0 && passed > 0 ? 0 : 1);
