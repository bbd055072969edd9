import type { BlockContent } from 'mdast';
import { type Blocks, blocks, note, paragraph, section } from './document.js';
import { plural } from './format.js';
import type { Measurements } from './measurements.js';
import { answerSection } from './sections/answer.js';
import { featuresSection } from './sections/features.js';
import { goalsSection } from './sections/goals.js';
import { layerClaims, layersSection } from './sections/layers.js';
import { loadBalanceSection } from './sections/load-balance.js';
import { absenteesSection, methodSection } from './sections/method.js';
import { ownWorkloadSections } from './sections/own-workload.js';
import { peersSection } from './sections/peers.js';
import { projectionSection } from './sections/projection.js';
import { scalingSection } from './sections/scaling.js';
import { schedulerClaims, schedulerClaimsSection } from './sections/scheduler-claims.js';
import { taskSizeSection } from './sections/task-size.js';
import { timelineSection } from './sections/timeline.js';
import { verdictSection } from './sections/verdicts.js';

export const TITLE = 'Skua benchmark report';

/** The whole report. A section whose cells were not run leaves itself out. */
export function outline(data: Measurements): BlockContent[] {
  const { environment, profile, startedAt } = data.results;
  const claims = schedulerClaims(data);
  return blocks(
    section(
      1,
      TITLE,
      paragraph(
        'Skua is a work-stealing scheduler for Node.js. ',
        `Measured on ${startedAt.slice(0, 10)} with the ${profile} profile, on ${plural(environment.cores, 'core')}`,
        environment.versions.node && ` and Node ${environment.versions.node}`,
        '.',
      ),
      caveats(data),
      ownWorkloadSections(data),
      answerSection(data),
      verdictSection(data, [...layerClaims(data), ...claims]),
      layersSection(data),
      schedulerClaimsSection(data, claims),
      scalingSection(data),
      taskSizeSection(data),
      loadBalanceSection(data),
      projectionSection(data),
      timelineSection(data),
      peersSection(data),
      goalsSection(data),
      featuresSection(data),
      absenteesSection(data),
      methodSection(data),
    ),
  );
}

function caveats({ results: { cells, complete, profile } }: Measurements): Blocks {
  const having = (status: string) => cells.filter((cell) => cell.status === status).length;
  const sentences = [
    !complete && 'This run was interrupted, so the report covers only the cells that it finished.',
    having('ok') === 0 && 'Nothing was measured.',
    having('failed') > 0 && `${plural(having('failed'), 'cell')} failed; see “What did not run”.`,
    having('missing') > 0 && 'Some contenders are not installed; “What did not run” says how to add them.',
    profile === 'quick' && 'The quick profile uses few processes, so its intervals are wide.',
    profile === 'smoke' &&
      'The smoke profile only checks that everything runs; its figures have no intervals.',
  ].filter((sentence) => sentence !== false);
  return sentences.length > 0 && note(sentences.join(' '));
}
