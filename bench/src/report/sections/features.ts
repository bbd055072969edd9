import { BACKENDS } from '../../plan/contenders.js';
import { comparedAt } from '../backends.js';
import { type Blocks, fold, paragraph, section, table } from '../document.js';
import { list, nanoseconds, plural, withInterval } from '../format.js';
import { type Measurements, measuredOnly } from '../measurements.js';
import { atLeast, judge } from '../verdict.js';
import { dagger, OVERSUBSCRIBED } from './peers.js';

/** piscina's time over sab's on each feature that both have, Skua's worst first. */
export function featureLeads(data: Measurements) {
  return measuredOnly(
    data.inGroups('features').map(({ id, title }) => ({
      id,
      title,
      estimate: data.compare(id, 'piscina', 'sab', comparedAt(data, id)),
    })),
  ).sort((a, b) => a.estimate.value - b.estimate.value);
}

export function featuresSection(data: Measurements): Blocks {
  const features = data.inGroups('features').filter(({ id }) => comparedAt(data, id));
  if (features.length === 0) return undefined;
  const leads = featureLeads(data);
  const behind = leads.filter(({ estimate }) => judge(estimate, atLeast(1)) === 'fails');
  const ahead = leads.filter(({ estimate }) => judge(estimate, atLeast(1)) === 'holds');
  const backends = BACKENDS.filter((backend) =>
    features.some(({ id }) => data.cells(id, backend).length > 0),
  );
  const rows = features.map(({ id, title }) => {
    const cells = backends.map((backend) => data.at(id, backend, comparedAt(data, id)));
    const lead = leads.find((other) => other.id === id)?.estimate;
    return [
      title + dagger(cells[0]),
      ...cells.map((measured) => measured && nanoseconds(measured.perOp.value)),
      lead && withInterval(lead),
    ];
  });
  return section(
    2,
    'Every feature, timed',
    paragraph(
      `A fast path can hide a slow one, so functions and options are also timed on small and large inputs: ${plural(features.length, 'case')} here. `,
      leads.length > 0 &&
        `piscina can do the same job in ${leads.length} of them; sab is faster in ${ahead.length} and slower in ${behind.length}. `,
      behind.length > 0 &&
        `It is clearly behind on ${list(behind.slice(0, 3).map(({ title }) => `“${title}”`))}.`,
    ),
    fold(
      'Time for one use of each feature',
      table(['Feature', ...backends, 'piscina ÷ sab'], rows),
      features.some(({ id }) => data.cells(id).some(dagger)) && paragraph(OVERSUBSCRIBED),
    ),
  );
}
