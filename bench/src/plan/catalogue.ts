import { portsSuite } from '../ports/index.js';
import { GROUPS, loadGroup } from '../workloads/groups.js';
import type { Suite, SuiteRequest } from './job.js';
import { nodeSuite } from './node-suite.js';
import { checkSelection, isWanted, mergeSuites, type Selection, select } from './selection.js';

type Request = Omit<SuiteRequest, 'wants'>;

async function plan(request: SuiteRequest): Promise<Suite> {
  const groups = await Promise.all(GROUPS.map(async (group) => [group, await loadGroup(group)] as const));
  return mergeSuites([await nodeSuite(new Map(groups), request), await portsSuite(request)]);
}

/** Every built-in workload and contender, without building anything. */
export function catalogue(request: Request): Promise<Suite> {
  return plan({ ...request, wants: () => false, log() {} });
}

/** The chosen part of the catalogue, with its ports built. A mistyped name is refused before any build. */
export async function chosenSuite(request: Request, selection: Selection): Promise<Suite> {
  checkSelection(await catalogue(request), selection);
  const wants: SuiteRequest['wants'] = (workload, contender) => isWanted(selection, workload, contender);
  return select(await plan({ ...request, wants }), selection);
}
