// From findings to changes: each the smallest edit that stands alone, worked out in memory.
import type { ChangeKind, LeftAlone } from '../model/change.ts';
import { sum } from '../model/collections.ts';
import type { Finding } from '../model/finding.ts';
import { everyFinding } from '../model/scan-result.ts';
import type { Analysis } from '../scanners/scan.ts';
import { lockfilesOf } from '../workspace/package-manager.ts';
import { folderOf } from '../workspace/paths.ts';
import { applyFindings, attempt, kindOf } from './apply.ts';
import { clusterFindings } from './clusters.ts';
import { Editor } from './editing/editor.ts';
import { isStylesheet } from './editing/load-order.ts';
import { Refusal, refuse } from './editing/refusal.ts';
import { barsIn, fixableFindings } from './fixable.ts';
import { beyond } from './verify/step.ts';

export interface Change {
  kind: ChangeKind;
  findings: Finding[];
  /** What it edits, creates or deletes, lockfiles included. */
  files: string[];
  /** Other files that must stay as they are. */
  reliedOn: string[];
  /** Lines added and removed, whole deleted files aside. */
  lines: number;
  /** What a reviewer would stop at. */
  caveats: string[];
}

export interface Plan {
  /** The project with no change made. */
  editor: Editor;
  changes: Change[];
  /** Findings that no safe edit fixes. */
  refused: LeftAlone[];
  /** Findings that `hold` kept back. */
  held: LeftAlone[];
}

/** Gives a reason not to make a change. */
export type Hold = (change: Change) => string | undefined;

/** How often a group that is refused as a whole is tried in parts. What is still in doubt then waits its turn. */
const MAX_TRIES = 40;

class Held extends Refusal {}

function changedLines(editor: Editor, file: string): number {
  if (!editor.has(file)) return 0;
  const [before, after] = [editor.before, editor].map((state) => (state.has(file) ? state.text(file).split('\n') : []));
  return beyond(before!, after!, String).length + beyond(after!, before!, String).length;
}

function measure(editor: Editor, findings: Finding[]): Change {
  const kind = kindOf(findings);
  const edited = [...editor.touched].filter(
    (file) => editor.has(file) !== editor.before.has(file) || changedLines(editor, file) > 0,
  );
  if (edited.length === 0) refuse('No safe edit was found.');
  const lockfiles = kind === 'dependencies' ? lockfilesOf(editor.project.tree, folderOf(findings[0]!.file)) : [];
  const lines = sum(edited.map((file) => changedLines(editor, file)));
  const caveats = [...new Set(editor.caveats)];
  return { kind, findings, files: [...edited, ...lockfiles], reliedOn: [...editor.reliedOn], lines, caveats };
}

/** Returns the function that works out one change, and throws a `Refusal` when it may not be made. */
function drafter(
  analysis: Analysis,
  editor: Editor,
  allowed: ReadonlySet<Finding>,
  hold: Hold,
): (findings: Finding[]) => Change {
  const barTo = barsIn(analysis);
  return (findings) => {
    const stays = findings.find((finding) => !allowed.has(finding));
    if (stays) refuse(`${stays.symbol ? `${stays.symbol} in ` : ''}${stays.file} uses it, and stays.`);
    const edited = applyFindings(editor, findings);
    const change = measure(edited, findings);
    const bar = change.files.map((file) => barTo(file, !edited.has(file))).find(Boolean);
    if (bar) refuse(bar);
    const reason = hold(change);
    if (reason) throw new Held(reason);
    return change;
  };
}

/** Adds to the plan one change that fixes as much of the group as it can, found by halving what is refused. */
function planGroup(group: Finding[], tryAll: (findings: Finding[]) => Change | Refusal, plan: Plan): void {
  let change: Change | undefined;
  const pending = [group];
  for (let tries = 0; pending.length > 0; tries++) {
    const fixed = new Set(change?.findings);
    const part = pending.shift()!.filter((finding) => !fixed.has(finding));
    if (part.length === 0) continue;
    const grown =
      tries < MAX_TRIES ? tryAll([...fixed, ...part]) : new Held('It waits until the code around it is fixed.');
    const half = Math.ceil(part.length / 2);
    if (!(grown instanceof Refusal)) change = grown;
    else if (part.length > 1 && tries < MAX_TRIES) pending.unshift(part.slice(0, half), part.slice(half));
    else plan[grown instanceof Held ? 'held' : 'refused'].push({ findings: part, reason: grown.message });
  }
  if (change) plan.changes.push(change);
}

/** Plans a change for every finding that has a remedy and that `wanted` picks. Nothing is written. */
export async function planChanges(
  analysis: Analysis,
  hold: Hold,
  wanted: (finding: Finding) => boolean = () => true,
): Promise<Plan> {
  const { project, result } = analysis;
  const isOn = (finding: Finding): boolean => !project.settings.refactors.off.includes(kindOf([finding]));
  const allowed = (await fixableFindings(analysis)).filter(isOn);
  const fixable = allowed.filter(wanted);
  const editor = await Editor.open(project, [
    ...fixable.map(({ file }) => file),
    ...[...project.tree.files.keys()].filter(isStylesheet),
  ]);
  const { groups, needs } = clusterFindings(project, fixable, everyFinding(result));
  const draft = drafter(analysis, editor, new Set(allowed), hold);
  const plan: Plan = { editor, changes: [], refused: [], held: [] };
  const tryAll = (findings: Finding[]): Change | Refusal => attempt(() => draft([...new Set(findings.flatMap(needs))]));
  for (const group of groups) planGroup(group, tryAll, plan);
  return plan;
}

/** The editor with all the changes made, in order. */
export function applyChanges(editor: Editor, changes: readonly Change[]): Editor | Refusal {
  return attempt(() => changes.reduce((state, { findings }) => applyFindings(state, findings), editor));
}
