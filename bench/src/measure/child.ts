/** The process that times some workloads of one group, for one contender and one thread count. */
import { Stage } from '../pools/stage.js';
import { loadGroup } from '../workloads/groups.js';
import { measure, reportCell } from './measure.js';

const [group, contender, threads, ...ids] = process.argv.slice(2);
const stage = new Stage(contender!, Number(threads));
const definitions = await loadGroup(group!);

for (const id of ids) {
  const succeeded = await reportCell({ workload: id, threads: stage.threads }, async () => {
    const definition = definitions.find((candidate) => candidate.id === id)!;
    const trial = await (contender === 'sequential' ? definition.sequential!() : definition.pooled(stage));
    const measurement = await measure({ counters: stage.counters, ...trial });
    const settings = [trial.settings, stage.settings].filter(Boolean).join('; ');
    return { ...measurement, settings: settings || undefined };
  });
  // A failure may leave the pool busy or broken, so the runner gives the remaining cells a new process.
  if (!succeeded) break;
}
process.exit();
