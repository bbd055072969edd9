/** `npm run report`: draws the report again from a results file, measuring nothing. */
import { join } from 'node:path';
import { OUT, program, runProgram, userPath } from './cli/program.js';
import { publishReport } from './cli/publish.js';
import { readResults } from './results/file.js';

await runProgram(
  program('npm run report --')
    .description('Draws the report from a results file.')
    .argument('[results]', 'the results file (default: bench/out/results.json)', userPath)
    .option('--out <folder>', 'where report.html goes (default: bench/out)', userPath)
    .action((path: string | undefined, { out = OUT, docs }: { out?: string; docs?: boolean }) =>
      publishReport(readResults(path ?? join(OUT, 'results.json')), out, docs),
    ),
);
