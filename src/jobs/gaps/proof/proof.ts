import { rmSync } from 'node:fs';
import path from 'node:path';
import type { Proof } from '../../../model/gaps/ticket.ts';
import type { TestCase } from '../../../model/test-cases.ts';
import { shortCommit } from '../../../model/words.ts';
import { lintFiles } from '../../../scanners/lint/lint.ts';
import { runCommand, type CommandResult } from '../../../workspace/commands.ts';
import { INSTALL_PATHS, linkDependencies } from '../../../workspace/dependencies.ts';
import { findCommit, git, isAncestor, type Repository } from '../../../workspace/git.ts';
import { readCommits } from '../../../workspace/history.ts';
import { isCode, nameOf } from '../../../workspace/paths.ts';
import { isSource, isTestFile } from '../../../workspace/roles.ts';
import { findSettingsFile, readSettingsSource } from '../../../workspace/settings.ts';
import { commitTree, differingFiles, readTexts, type Tree } from '../../../workspace/tree.ts';
import { withWorktree } from '../../../workspace/worktree.ts';
import { redact } from '../../redact.ts';
import { testsOfVersions, titleOf } from './case-tests.ts';
import type { GapDesk } from '../desk.ts';
import { linesOf, whyNotStarted } from './start-failure.ts';

export interface Fix {
  commit: string;
  /** The last commit without the fix. Default: its first parent. */
  base?: string;
}

/** Test files with the command that runs them, or the settings file, whose house rules we run ourselves. */
export interface Case {
  files: string[];
  check?: { command: string; dir: string };
  /** Narrows the house rules that may count. */
  rule?: string;
}

/** `refusal` is a sentence of plain text; `output` is the end of what the check printed. */
export type Verdict = { proof: Proof } | { refusal: string; output?: string };

interface Trial {
  desk: GapDesk;
  guard: Case;
  before: Tree;
  after: Tree;
  /** The files that the fix changed. */
  changed: string[];
  checkout: Repository;
  /** Puts the worktree at one side of the fix, with the case as HEAD has it. */
  moveTo(side: 'before' | 'after'): Promise<void>;
}

type Shown = Pick<Proof, 'file' | 'tests' | 'rules'> | Exclude<Verdict, { proof: Proof }>;

const MAX_LISTED = 20;
const OUTPUT_LINES = 25;
const HOLDS_TESTS = /^\s*(describe|test|it|suite)(\.\w+)*\(/m;
const FAILED_LINE = /^(not ok|FAIL|[×✖✕✗✘●]|\d+\) )/;

/** The helpers, fixtures and snapshots that came with the fix or the case. Other tests stay as they were. */
async function supportFiles({ tree, head }: GapDesk, guard: Case, before: Tree, changed: string[]): Promise<string[]> {
  if (guard.files[0] === findSettingsFile(tree)) return Object.keys((await readSettingsSource(tree))!.texts);
  const last = await git(tree.root, ['--literal-pathspecs', 'rev-list', '-1', head, '--', ...guard.files]);
  const [withCase] = await readCommits(tree.root, ['-1', last]);
  const together = new Set([...changed, ...withCase!.files]);
  const candidates = differingFiles(before, tree).filter(
    (file) => tree.files.has(file) && isTestFile(file) && (together.has(file) || !before.files.has(file)),
  );
  const texts = await readTexts(tree, candidates.filter(isCode));
  return candidates.filter((file) => !/[._-](test|spec)\.\w+$/.test(file) && !HOLDS_TESTS.test(texts.get(file) ?? ''));
}

async function namesNewInFix({ before, after, changed }: Trial): Promise<(name: string) => boolean> {
  const sources = changed.filter((file) => isCode(file) && !isTestFile(file));
  const wordsIn = async (tree: Tree): Promise<Set<string>> =>
    new Set([...(await readTexts(tree, sources)).values()].flatMap((text) => text.match(/[\w$]+/g) ?? []));
  const [old, now] = await Promise.all([wordsIn(before), wordsIn(after)]);
  return (name) => now.has(name) && !old.has(name);
}

/** The tests that the runner reported as failing, or else those that are new, or else all. */
async function identify({ desk, guard, before }: Trial, failure: CommandResult): Promise<Shown> {
  const versionsIn = (tree: Tree): { file: string; blob: string }[] =>
    guard.files.flatMap((file) => (tree.files.has(file) ? [{ file, blob: tree.files.get(file)!.hash }] : []));
  const testsOf = await testsOfVersions(desk.repository, [...versionsIn(desk.tree), ...versionsIn(before)]);
  const testsIn = (tree: Tree): TestCase[] => versionsIn(tree).flatMap((version) => testsOf(version) ?? []);
  const all = testsIn(desk.tree).filter(({ skipped }) => !skipped);
  const oldNames = new Set(testsIn(before).map(({ name }) => name));
  const failedLines = linesOf(failure).filter((line) => FAILED_LINE.test(line));
  const failed = all.filter((test) => test.name && failedLines.some((line) => line.includes(titleOf(test))));
  const added = all.filter(({ name }) => !oldNames.has(name));
  const tests = [failed.filter((test) => added.includes(test)), failed, added].find((some) => some.length > 0) ?? all;
  const file = tests[0]?.file ?? guard.files[0]!;
  const ruleIds = desk.settings.custom.map(({ id }) => id.replace(/^(custom\/)?/, 'custom/'));
  return {
    file,
    tests: tests.filter((test) => test.file === file).map(({ name }) => name),
    rules: file === findSettingsFile(desk.tree) ? ruleIds.filter((id) => failure.output.includes(id)) : [],
  };
}

async function showByCommand(trial: Trial, { command, dir }: NonNullable<Case['check']>): Promise<Shown> {
  const { desk, guard, checkout } = trial;
  const { timeoutSeconds, env: allowEnv } = desk.settings;
  const run = (): Promise<CommandResult> =>
    runCommand(command, { cwd: path.join(checkout.root, dir), timeoutSeconds, allowEnv });
  // A refusal may quote a line of the output, and the nightly run posts it.
  const refuse = (refusal: string, result: CommandResult): Shown => ({
    refusal: redact(refusal, desk.settings),
    output: redact(linesOf(result).filter(Boolean).slice(-OUTPUT_LINES).join('\n'), desk.settings),
  });

  await trial.moveTo('after');
  const onFix = await run();
  if (onFix.exitCode !== 0) {
    const cause = whyNotStarted(onFix);
    return refuse(cause ? `The check could not start on the fix: ${cause}` : 'The check fails on the fix too.', onFix);
  }
  await trial.moveTo('before');
  const onParent = await run();
  if (onParent.exitCode === 0) {
    return { refusal: "The case passes on the fix's parent too, so it would not have caught the failure." };
  }
  const cause = whyNotStarted(onParent, await namesNewInFix(trial));
  if (cause) {
    const remedy = 'Test the behaviour through code that existed before the fix.';
    return refuse(`On the fix's parent the case could not start, which proves nothing (${cause}). ${remedy}`, onParent);
  }
  // The control: were the check to fail without the case, something else would be doing the catching.
  await trial.moveTo('before');
  for (const file of guard.files) rmSync(path.join(checkout.root, file), { force: true });
  const without = await run();
  const missesCase = whyNotStarted(without) || guard.files.some((file) => without.output.includes(nameOf(file)));
  if (without.exitCode === 0 || missesCase) return identify(trial, onParent);
  return refuse(
    "The check fails on the fix's parent even without the case. Give a command that runs the case alone.",
    without,
  );
}

async function showByRule(trial: Trial): Promise<Shown> {
  const { guard, checkout, changed } = trial;
  const brokenRules = async (side: 'before' | 'after'): Promise<string[] | undefined> => {
    await trial.moveTo(side);
    const files = changed.filter((file) => trial[side].files.has(file) && !guard.files.includes(file));
    const { complete, findings, accepted } = (await lintFiles(checkout, files)).result;
    // A suppression that the fix adds is no fix.
    const rules = new Set([...findings, ...accepted].map(({ rule }) => rule));
    const wanted = (rule: string): boolean => (guard.rule ? rule === guard.rule : rule.startsWith('custom/'));
    return complete ? [...rules].filter(wanted) : undefined;
  };
  const [before, after] = [await brokenRules('before'), await brokenRules('after')];
  if (!before || !after)
    return { refusal: 'The house rules could not run on both sides of the fix. See "entropy doctor".' };
  const rules = before.filter((rule) => !after.includes(rule));
  if (rules.length > 0) return { file: guard.files[0]!, tests: [], rules };
  return {
    refusal:
      before.length > 0
        ? `${before[0]} still has findings in the files that the fix changed.`
        : "No house rule has findings on the fix's parent, in the files that the fix changed.",
  };
}

async function moveWorktree({ root }: Repository, commit: string, head: string, files: string[]): Promise<void> {
  await git(root, ['reset', '--quiet', '--hard', '--no-recurse-submodules', commit]);
  await git(root, ['clean', '-qffdx', ...INSTALL_PATHS.map((name) => `--exclude=${name}`)]);
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
  await git(root, ['--literal-pathspecs', 'checkout', '--quiet', head, ...fromInput], { input: files.join('\0') });
}

async function causeOf(root: string, commit: string): Promise<string> {
  const { subject, body } = (await readCommits(root, ['-1', commit], { files: false }))[0]!;
  // Trailers, and the list of subjects that a squash leaves.
  const isTrailer = /^([*-]|[\w-]+: |(close|fix|resolve)\w* \S+$|This reverts commit)/i;
  return body.split(/\n\s*\n/).find((text) => text && !isTrailer.test(text)) ?? subject;
}

/** Runs the case, as HEAD has it, on both sides of the fix. It has to fail before and pass after. */
export async function proveCase(desk: GapDesk, fix: Fix, guard: Case): Promise<Verdict> {
  const { repository, head, tree } = desk;
  if (!(await isAncestor(repository, fix.commit, head))) {
    return { refusal: `The fix ${shortCommit(fix.commit)} is not in the history of HEAD. Merge it first.` };
  }
  const base = await findCommit(repository.root, fix.base ?? `${fix.commit}^`);
  if (!base)
    return { refusal: 'The fix has no parent here to run the case on. In a shallow clone, fetch more history.' };
  const [before, after] = await Promise.all([commitTree(repository, base), commitTree(repository, fix.commit)]);
  const changed = differingFiles(before, after);
  const fromHead = [...guard.files, ...(await supportFiles(desk, guard, before, changed))];
  const shown = await withWorktree(repository, fix.commit, async (checkout) => {
    if (guard.check) await linkDependencies(repository, checkout);
    const moveTo: Trial['moveTo'] = (side) =>
      moveWorktree(checkout, side === 'before' ? base : fix.commit, head, fromHead);
    const trial = { desk, guard, before, after, changed, checkout, moveTo };
    return guard.check ? showByCommand(trial, guard.check) : showByRule(trial);
  });
  if ('refusal' in shown) return shown;
  const proof = {
    ...shown,
    tests: shown.tests.slice(0, MAX_LISTED),
    fix: fix.commit,
    blob: tree.files.get(shown.file)!.hash,
    cause: await causeOf(repository.root, fix.commit),
    paths: changed.filter(isSource).slice(0, MAX_LISTED),
  };
  return { proof };
}
