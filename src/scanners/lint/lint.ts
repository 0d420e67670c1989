import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/errors.ts';
import type { LintResult } from '../../model/scan-result.ts';
import { cycle } from '../../rules/layers/cycle.ts';
import { createArchitecture } from '../../workspace/architecture.ts';
import type { Repository } from '../../workspace/git.ts';
import { isWithin, toRepositoryPath } from '../../workspace/paths.ts';
import { findSettingsFile, loadSettings } from '../../workspace/settings.ts';
import { stagedChanges } from '../../workspace/staged.ts';
import { indexTree, workingTree, type Tree } from '../../workspace/tree.ts';
import { applyBaseline } from '../baseline.ts';
import { concludeRules } from '../conclude.ts';
import { createParsers, type Parsers } from '../parsing/parsers.ts';
import { createFactReader } from '../parsing/read-facts.ts';
import { checkRuleIds, ruleSetOf } from '../rule-set.ts';
import { lintIndex } from './staged.ts';
import { openView, type LintSession } from './view.ts';

export interface Linted {
  result: LintResult;
  /** The files that were judged. */
  tree: Tree;
}

interface LintOptions {
  cache?: boolean;
}

async function withParsers<Result>({ root }: Repository, work: (parsers: Parsers) => Promise<Result>): Promise<Result> {
  const parsers = createParsers(root);
  // The parser loads while git lists the files.
  const [result] = await Promise.all([work(parsers).finally(parsers.stop), import('../parsing/examine-batch.ts')]);
  return result;
}

async function openSession(tree: Tree, parsers: Parsers, { cache = true }: LintOptions): Promise<LintSession> {
  const settings = await loadSettings(tree, { cache });
  const ruleSet = ruleSetOf(settings);
  await checkRuleIds(settings, ruleSet, findSettingsFile(tree));
  const { layerOf } = createArchitecture(settings, tree);
  return { settings, ruleSet, reader: createFactReader(tree, { settings, layerOf, parsers, cache }) };
}

/** Judges what would be committed. It reads the index, never the working copy. */
export function lintStaged(repository: Repository, options: LintOptions = {}): Promise<Linted> {
  return withParsers(repository, async (parsers) => {
    const [tree, changes] = await Promise.all([indexTree(repository), stagedChanges(repository)]);
    // Straight after `init`, the settings are not staged yet and must count all the same.
    const isUnstaged = !findSettingsFile(tree) && existsSync(path.join(tree.root, 'layers.config.ts'));
    const session = await openSession(isUnstaged ? await workingTree(repository) : tree, parsers, options);
    const result = await lintIndex(tree, changes, session);
    session.reader.save();
    return { result, tree };
  });
}

/** Takes paths that are absolute or relative to the repository. A folder stands for the files in it. */
export function filesAt(tree: Tree, paths: readonly string[]): string[] {
  return paths.flatMap((given) => {
    const absolute = path.resolve(tree.root, given);
    if (!existsSync(absolute)) throw new UserError(`${given} does not exist. Check the path.`);
    const file = toRepositoryPath(tree.root, realpathSync(absolute));
    if (file.startsWith('../')) throw new UserError(`${given} is outside the repository at ${tree.root}.`);
    return tree.files.has(file) ? [file] : [...tree.files.keys()].filter((each) => isWithin(each, file));
  });
}

/** Judges files as they are on disk, with the cycles that pass through them. */
export function lintFiles(
  repository: Repository,
  paths: readonly string[],
  options: LintOptions = {},
): Promise<Linted> {
  return withParsers(repository, async (parsers) => {
    const tree = await workingTree(repository);
    const files = new Set(filesAt(tree, paths));
    const session = await openSession(tree, parsers, options);
    const view = openView(tree, session);
    const outcomes = [await view.check([...files])];
    if (session.ruleSet.severityOf(cycle.id) !== 'off') {
      const { drafts, diagnostics } = concludeRules([cycle], await view.loadedBy([...files]), new Map());
      const through = drafts.filter(
        ({ file, related = [] }) => files.has(file) || related.some((place) => files.has(place.file)),
      );
      outcomes.push({ drafts: through, diagnostics });
    }
    session.reader.save();
    return { result: await applyBaseline(view.judge(outcomes), tree, 'some files'), tree };
  });
}
