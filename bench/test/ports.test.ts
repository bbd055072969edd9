import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import * as experiment from '../dist/ports/experiment.js';
import { portsSuite } from '../dist/ports/index.js';
import { runSuite } from '../dist/runner/run.js';

const folder = mkdtempSync(join(tmpdir(), 'skua ports '));
const profile = { name: 'smoke', processes: 1 };
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

/** Plans with nothing on PATH but the programs that `fake` made. */
function plan(request = {}) {
  vi.stubEnv('PATH', folder);
  return portsSuite({ profile, threads: [1, 2], wants: () => true, log() {}, ...request });
}

function fake(name, script) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`);
  chmodSync(join(folder, name), 0o755);
  return join(folder, name);
}

const reasonFor = (suite, id) => suite.jobs.find(({ contender }) => contender === id).launch.missing;

test('a toolchain that is absent, broken or of the wrong kind keeps its rows and says what to do', async () => {
  fake('go', 'echo "error: the disk is full" >&2; exit 1');
  const pythonFree = fake('snake', `echo '{"file": "snake", "version": "3.12.1", "build": "standard"}'`);
  const suite = await plan({ pythonFree });
  expect(reasonFor(suite, 'rayon')).toMatch(/cargo was not found.*rustup/);
  expect(reasonFor(suite, 'go')).toMatch(/the disk is full.*Install Go/);
  expect(reasonFor(suite, 'langgraph')).toMatch(/No standard Python.*--python PATH/);
  expect(reasonFor(suite, 'python-free-locked')).toMatch(/3\.12\.1, which is standard.*--python-free PATH/);
  expect(reasonFor(suite, 'sab')).toBeUndefined();
});

test('every comparison in the experiment has exactly one cell on each side', async () => {
  const { jobs, workloads } = await plan();
  const { ladder, typescriptLadder, alone, overheads, ladderRounds, sweepRounds, sweepContenders } =
    experiment;
  const sides = (changes) => changes.flatMap(({ from, to }) => [from, to]);
  const groups = [
    [sides([...ladder, ...typescriptLadder, ...alone]), ladderRounds],
    [sides(overheads), [0]],
    [sweepContenders, sweepRounds],
  ];
  for (const [contenders, points] of groups) {
    for (const id of contenders) {
      const cells = jobs.flatMap((job) => (job.contender === id ? job.cells : []));
      for (const rounds of points) {
        const wanted = experiment.agentsWorkloadId(id, rounds);
        expect(cells.filter(({ workload }) => workload === wanted).length, `${id} in ${wanted}`).toBe(1);
        expect(workloads.find((workload) => workload.id === wanted).params.rounds).toBe(rounds);
      }
    }
  }
});

test('TypeScript gives the answer of the Rust, Go and Python ports, alone and on every backend', async () => {
  const chosen = ['agents', 'board-mixed', 'board-mixed-few'];
  const suite = await plan({ wants: ({ id }) => chosen.includes(id) });
  expect(suite.workloads.find(({ id }) => id === 'agents').answer).toBe('1958449054500');
  const jobs = suite.jobs
    .filter(({ launch }) => typeof launch === 'function')
    .map((job) => ({ ...job, cells: job.cells.filter(({ workload }) => chosen.includes(workload)) }));
  const { cells } = await runSuite(
    { ...suite, jobs },
    { profile, timeoutMs: 50_000, signal: new AbortController().signal },
  );
  expect(cells.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(cells.map(({ contender }) => contender)).toEqual(
    expect.arrayContaining(['sequential', 'sab', 'mutex', 'map-by-messages']),
  );
});
