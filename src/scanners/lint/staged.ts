import type { Finding } from '../../model/finding.ts';
import type { LintResult } from '../../model/scan-result.ts';
import { cycle } from '../../rules/layers/cycle.ts';
import { isCode, nameOf } from '../../workspace/paths.ts';
import { mergeHead, stagedChanges, treeBefore, type StagedChange } from '../../workspace/staged.ts';
import type { Tree } from '../../workspace/tree.ts';
import { newCycles, type Parent } from './new-cycles.ts';
import { openView, type LintSession, type View } from './view.ts';

function parentOf(index: View, changes: readonly StagedChange[], session: LintSession): Parent {
  const oldNames = new Map(changes.map(({ before, after }) => [after, before?.file]));
  const isTwin = changes.every(({ before, after }) => after && before?.file === after && !after.endsWith('.json'));
  let view: View | undefined;
  return {
    get view() {
      return (view ??= openView(treeBefore(index.tree, changes), session, isTwin ? index : undefined));
    },
    nameOf: (file) => oldNames.get(file) ?? file,
  };
}

/** Untouched files that the commit may break: by taking a file away, or by changing where a barrel leads. */
async function affectedFiles(
  index: View,
  head: Parent,
  changes: readonly StagedChange[],
  { settings }: LintSession,
): Promise<string[]> {
  const gone = changes.flatMap(({ before, after }) => (before && before.file !== after ? [before.file] : []));
  const kept = changes.flatMap(({ before, after }) => (before && before.file === after ? [after] : []));
  const movesPaths = kept.some((file) => /^[jt]sconfig.*\.json$/.test(nameOf(file)));
  const reexportsOf = async (view: View, files: string[]): Promise<string[]> =>
    (await view.edgesOf(files))
      .filter(({ kind }) => kind === 'reexport')
      .flatMap(({ from, to, names }) => names.map(({ as }) => `${from}\0${as}\0${to}`));
  const now = settings.layers.length + settings.domains.length > 0 ? await reexportsOf(index, kept) : [];
  const before = now.length > 0 ? await reexportsOf(head.view, kept) : [];
  const namesBefore = new Set(before.map((each) => each.replace(/[^\0]*$/, '')));
  const repointed = now
    .filter((each) => !before.includes(each) && namesBefore.has(each.replace(/[^\0]*$/, '')))
    .map((each) => each.split('\0')[0]!);
  if (gone.length === 0 && repointed.length === 0 && !movesPaths) return [];
  const edges = await index.edgesOf([...index.tree.files.keys()].filter(isCode));
  return edges
    .filter(({ to, missing }) => missing !== undefined || (to && repointed.includes(to)))
    .map(({ from }) => from);
}

/** Drops the findings that a parent had, in the same file under the name that it had there. */
async function withoutOld(findings: Finding[], { view, nameOf: oldName }: Parent): Promise<Finding[]> {
  const files = new Set(findings.map(({ file }) => oldName(file)));
  const old = view.judge([await view.check([...files])]);
  const left = [...old.findings, ...old.accepted].map(({ file, shape }) => `${file}\0${shape}`);
  return findings.filter(({ file, shape, rule }) => {
    const position = rule === cycle.id ? -1 : left.indexOf(`${oldName(file)}\0${shape}`);
    return position < 0 || left.splice(position, 1).length === 0;
  });
}

/** Judges the index, and keeps only what the commit introduces. In a merge, that is what neither parent had. */
export async function lintIndex(
  tree: Tree,
  changes: readonly StagedChange[],
  session: LintSession,
): Promise<LintResult> {
  const index = openView(tree, session);
  const head = parentOf(index, changes, session);
  let found: Promise<Parent[]> | undefined;
  const parents = (): Promise<Parent[]> =>
    (found ??= mergeHead(tree).then(async (merged) =>
      merged ? [head, parentOf(index, await stagedChanges(tree, merged), session)] : [head],
    ));

  const changed = changes.flatMap(({ after }) => after ?? []);
  const outcomes = [await index.check(changed)];
  const affected = new Set(await affectedFiles(index, head, changes, session));
  for (const file of changed) affected.delete(file);
  if (affected.size > 0) outcomes.push({ drafts: (await index.check([...affected])).drafts, diagnostics: [] });
  if (session.ruleSet.severityOf(cycle.id) !== 'off')
    outcomes.push({ drafts: await newCycles(index, changed, head, parents), diagnostics: [] });

  const result = index.judge(outcomes);
  let { findings } = result;
  for (const parent of findings.length > 0 ? await parents() : []) findings = await withoutOld(findings, parent);
  return { ...result, findings };
}
