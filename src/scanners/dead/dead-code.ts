import type { Outcome } from '../conclude.ts';
import type { Leads } from '../knip/leads.ts';
import type { Groundwork, Structure } from '../structure.ts';
import { findHolds } from './holds.ts';
import type { Life } from './life.ts';
import { unreadableFiles } from './unreadable.ts';
import { deadExports, deadFile, type Case } from './unused-code.ts';
import { deadDependencies } from './unused-dependencies.ts';
import { deadMembers } from './unused-members.ts';
import { deadUsers, reachVerdicts, silencer } from './verdicts.ts';

/** Every `dead/` finding. Call it only when all live code has been read. */
export async function findDeadCode(
  structure: Structure,
  groundwork: Groundwork,
  leads: Leads,
  life: Life,
): Promise<Outcome> {
  if (leads.packages.length === 0) {
    return {
      drafts: [],
      diagnostics: [{ message: 'Dead code was not looked for: with no package.json, the entry points are unknown.' }],
    };
  }
  const { deadFiles, liveFiles, packages, unreached, diagnostics } = reachVerdicts(structure, life);
  const holds = await findHolds(deadFiles, structure, groundwork, life);
  const facts: Case = {
    structure,
    groundwork,
    life,
    holds,
    usersOf: deadUsers(structure, life),
    isSilenced: silencer(leads),
  };
  const going = deadFiles
    .map(({ file }) => file)
    .filter((file) => !holds.has(life.reach.part('file', file)) && !facts.isSilenced(file, 'files'));
  const dependencies = await deadDependencies({ structure, groundwork, leads }, packages, new Set(going));
  return {
    drafts: [
      ...deadFiles.filter(({ file }) => !facts.isSilenced(file, 'files')).map((module) => deadFile(module, facts)),
      ...liveFiles.flatMap((module) => deadExports(module, facts)),
      ...deadMembers(liveFiles, facts),
      ...dependencies.drafts,
      ...unreached,
      ...(await unreadableFiles(groundwork)),
    ],
    diagnostics: [...diagnostics, ...dependencies.diagnostics],
  };
}
