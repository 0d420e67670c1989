// `entropy fix`: the same refactors and checks as the nightly run, on the working tree, until nothing is left.
import { NOTHING_FIXED, type FixOutcome, type LeftAlone } from '../model/change.ts';
import { UserError } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import { listOf } from '../model/words.ts';
import type { Analysis } from '../scanners/scan.ts';
import { resolveCommit } from '../workspace/git.ts';
import { isCode } from '../workspace/paths.ts';
import { workingTree, type Tree } from '../workspace/tree.ts';
import { applyFindings, attempt } from './apply.ts';
import { builder, type Built } from './build.ts';
import { changedFiles, patchBetween, treeWith, uncommittedFiles } from './commits.ts';
import type { Contents } from './editing/editor.ts';
import { Refusal } from './editing/refusal.ts';
import { planChanges, type Change, type Plan } from './plan.ts';
import { GAVE_UP, sift, type Rejected } from './sift.ts';
import type { Base } from './verify/step.ts';
import { stepsFor, summarise } from './verify/steps.ts';
import { withTrial, type Trial } from './verify/trial.ts';
import { writeContents } from './write.ts';

export interface FixOptions {
  dryRun?: boolean;
  /** Picks the findings to fix. */
  wanted?(finding: Finding): boolean;
  /** The only existing files that may change. A lockfile goes with its package.json. */
  only?: ReadonlySet<string>;
  progress?: (step: string) => void;
}

/** One pass can uncover work for the next, as when a package loses its last user. A rewrite might never settle. */
const MAX_PASSES = 8;

type Planner = (analysis: Analysis, tried: ReadonlySet<string>) => Promise<Plan>;

function planner(working: Tree, uncommitted: ReadonlySet<string>, { only, wanted = () => true }: FixOptions): Planner {
  const isInside = (file: string): boolean => !only || only.has(file) || !working.files.has(file);
  const hold = ({ files, kind }: Change): string | undefined => {
    const dirty = files.find((file) => uncommitted.has(file));
    if (dirty) return `${dirty} has uncommitted changes.`;
    const outside = kind !== 'dependencies' && files.find((file) => !isInside(file));
    return outside ? `It would also change ${outside}, which is outside the paths given.` : undefined;
  };
  return (analysis, tried) =>
    planChanges(
      analysis,
      hold,
      (finding) => isInside(finding.file) && wanted(finding) && !tried.has(finding.fingerprint),
    );
}

/** The changes that can be made one after another. The others get their turn in the next pass. */
function compatible({ editor, changes }: Plan): Change[] {
  let state = editor;
  return changes.filter(({ findings }) => {
    const next = attempt(() => applyFindings(state, findings));
    if (!(next instanceof Refusal)) state = next;
    return !(next instanceof Refusal);
  });
}

interface Fixed extends FixOutcome {
  tree: string;
  contents: Contents;
}

const leftBy = ({ refused, held }: Plan): LeftAlone[] => [...held, ...refused];

/** A change that failed deserves another try once the files concerned are different, or if it never had one. */
function standsAfter({ change, suspects, reason }: Rejected, { contents }: Built): boolean {
  return reason !== GAVE_UP.reason && ![...change.files, ...suspects].some((file) => contents.has(file));
}

async function fixInTrial(trial: Trial, start: Base, first: Plan, plan: Planner): Promise<Fixed> {
  const outcome: Fixed = { ...NOTHING_FIXED, tree: start.tree, contents: new Map() };
  let [base, next, failures] = [start, first, [] as Rejected[]];
  for (let pass = 0; pass < MAX_PASSES && next.changes.length > 0; pass++) {
    const { full } = await stepsFor(trial, base);
    const build = builder(trial, base, next.editor);
    const { kept, rejected, passed } = await sift(compatible(next), build, full, trial.settings);
    failures = [...failures, ...rejected].filter((failure) => !passed || standsAfter(failure, passed.built));
    if (passed) {
      Object.assign(outcome, summarise(start, passed.verdicts), {
        tree: passed.built.tree,
        contents: new Map([...outcome.contents, ...passed.built.contents]),
        fixed: [...outcome.fixed, ...passed.built.fixes],
        caveats: [...outcome.caveats, ...kept.flatMap(({ caveats }) => caveats)],
      });
    } else if (rejected.length === next.changes.length) break;
    base = { ...(await trial.scan(outcome.tree)), tree: outcome.tree };
    next = await plan(
      base,
      new Set(failures.flatMap(({ change }) => change.findings.map(({ fingerprint }) => fingerprint))),
    );
  }
  const failed = failures.map(({ change, reason }) => ({ findings: change.findings, reason }));
  return { ...outcome, left: [...failed, ...leftBy(next)] };
}

/** Verification takes a while, and what was proved holds only for the code as it was. */
async function checkUntouched(scanned: Tree, contents: Contents): Promise<void> {
  const now = await workingTree(scanned);
  const edited = [...new Set([...scanned.files.keys(), ...now.files.keys()])]
    .filter((file) => contents.has(file) || isCode(file))
    .filter((file) => scanned.files.get(file)?.hash !== now.files.get(file)?.hash);
  if (edited.length === 0) return;
  throw new UserError(`${listOf(edited, 3)} changed while the fixes were checked, so none was applied. Run it again.`);
}

/** `analysis` is a complete scan of the user's working tree. */
export async function fixWorkingTree(analysis: Analysis, options: FixOptions): Promise<FixOutcome> {
  const { tree: working, settings } = analysis.project;
  const head = await resolveCommit(working.root, 'HEAD');
  const uncommitted = await uncommittedFiles(working);
  const plan = planner(working, uncommitted, options);
  options.progress?.('Planning refactors');
  const first = await plan(analysis, new Set());
  if (first.changes.length === 0) return { ...NOTHING_FIXED, left: leftBy(first) };
  const start = { ...analysis, tree: await treeWith(working, head, uncommitted) };
  const trialOptions = { dependenciesFrom: working, progress: options.progress };
  const { tree, contents, ...result } = await withTrial(head, settings, trialOptions, (trial) =>
    fixInTrial(trial, start, first, plan),
  );
  if (!options.dryRun && contents.size > 0) {
    await checkUntouched(working, contents);
    writeContents(working.root, contents);
  }
  const [files, patch] = await Promise.all([
    changedFiles(working, start.tree, tree),
    patchBetween(working, start.tree, tree),
  ]);
  return { ...result, files, patch };
}
