import type { Settings } from '../config/schema.ts';
import { UserError } from '../model/errors.ts';
import { everyFinding, type ScanResult } from '../model/scan-result.ts';
import { createArchitecture } from '../workspace/architecture.ts';
import { readLayout } from '../workspace/imports/layout.ts';
import { createResolver } from '../workspace/imports/resolver.ts';
import { isCode } from '../workspace/paths.ts';
import type { Project } from '../workspace/project.ts';
import { findSettingsFile } from '../workspace/settings.ts';
import type { Tree } from '../workspace/tree.ts';
import { applyBaseline } from './baseline.ts';
import { concludeRules, type Outcome } from './conclude.ts';
import { findDeadCode } from './dead/dead-code.ts';
import { traceLife, unreadFiles } from './dead/life.ts';
import { judge } from './judge.ts';
import { findLeads } from './knip/leads.ts';
import { createParsers } from './parsing/parsers.ts';
import { createFactReader, isReadable } from './parsing/read-facts.ts';
import { checkRuleIds, ruleSetOf } from './rule-set.ts';
import { scoreProject } from './score.ts';
import { idleGlobs } from './settings-check.ts';
import { buildStructure, type Groundwork } from './structure.ts';
import { runTools } from './tools.ts';

export interface Analysis {
  project: Project;
  result: ScanResult;
}

interface Options {
  cache: boolean;
  progress?: (step: string) => void;
}

function unscanned({ opaque }: Tree): Outcome['diagnostics'] {
  return [...opaque].flatMap(([file, kind]) => {
    if (kind === 'submodule') return [{ file, message: 'It is a submodule, which is not scanned.' }];
    return isCode(file)
      ? [{ file, message: 'It is a symbolic link. Its target is scanned only if it is in this repository.' }]
      : [];
  });
}

/** The whole scan of a tree that is on disk: read, resolve, trace, conclude, judge, score. */
export async function analyseTree(tree: Tree, settings: Settings, { cache, progress }: Options): Promise<Analysis> {
  const files = [...tree.files.keys()].filter(isReadable).sort();
  if (!files.some((file) => isCode(file) && file !== findSettingsFile(tree))) {
    throw new UserError(
      `${tree.root} has no JavaScript or TypeScript sources. Check the path, and that git does not ignore them.`,
    );
  }
  const ruleSet = ruleSetOf(settings);
  await checkRuleIds(settings, ruleSet, findSettingsFile(tree));
  const architecture = createArchitecture(settings, tree);

  const parsers = createParsers(tree.root);
  const reader = createFactReader(tree, { settings, layerOf: architecture.layerOf, parsers, cache, progress });
  const [leads, facts, layout, tools] = await Promise.all([
    findLeads(tree, settings, cache),
    reader.read(tree, files, 'scan').finally(parsers.stop),
    readLayout(tree),
    runTools(tree, settings, ruleSet, cache),
  ]);

  progress?.('Tracing imports');
  const groundwork: Groundwork = {
    tree,
    settings,
    architecture,
    layout,
    facts,
    resolve: createResolver(layout, leads.aliases),
  };
  const structure = await buildStructure(groundwork);
  const life = traceLife(structure, groundwork, leads);
  const { isEntry, isPublished, isLive, isShipped } = life;
  const project: Project = { ...structure, isEntry, isPublished, isLive, isShipped };

  const diagnostics = [
    ...layout.packages.problems,
    ...unreadFiles(structure, groundwork, life),
    ...unscanned(tree),
    ...idleGlobs(structure),
  ];
  if (leads.failure)
    diagnostics.push({ message: `knip failed, so the entry points are unknown: ${leads.failure}`, blocking: true });
  const outcomes = [{ drafts: [], diagnostics }, concludeRules(ruleSet.rules, project, facts), tools.conclude(project)];
  if (!diagnostics.some(({ blocking }) => blocking))
    outcomes.push(await findDeadCode(structure, groundwork, leads, life));

  const terms = { settings, ruleSet: ruleSetOf(settings, tools.rules), facts, allRulesRan: true };
  const judged = await applyBaseline(judge(outcomes, terms), tree, 'all files');
  const score = judged.complete ? await scoreProject(project, everyFinding(judged)) : null;
  reader.save();
  return {
    project,
    result: {
      version: 1,
      complete: judged.complete,
      score,
      findings: judged.findings,
      accepted: judged.accepted,
      diagnostics: judged.diagnostics,
      staleBaseline: judged.staleBaseline,
    },
  };
}
