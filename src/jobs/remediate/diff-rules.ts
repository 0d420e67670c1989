import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import type { Settings } from '../../config/schema.ts';
import type { ChangedFile } from '../../model/change.ts';
import { sum } from '../../model/collections.ts';
import type { Cause, Failure } from '../../model/remediation.ts';
import type { RiskPolicy } from '../../model/risk.ts';
import { listOf } from '../../model/words.ts';
import { findAddedSuppressions } from '../../scanners/added-suppressions.ts';
import { findWeakenedTests } from '../../scanners/weakened-tests.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { nameOf } from '../../workspace/paths.ts';
import { readText, readTexts, type Tree } from '../../workspace/tree.ts';
import type { Scope, Task } from './task.ts';

/** One role's edits, and the whole change so far. */
export interface Diff {
  before: Tree;
  after: Tree;
  files: ChangedFile[];
  whole: ChangedFile[];
}

export interface DiffRules {
  task: Task;
  scope: Scope;
  policy: RiskPolicy;
  settings: Settings['remediate'];
}

/** They decide what the checks look at, or how they are run. */
const STEERS_CHECKS = globMatcher([
  '**/.{gitignore,gitattributes,gitmodules,npmrc,yarnrc.yml,env,env.*}',
  '**/{ts,js}config*.json',
  '**/{vite,vitest,jest,playwright,ava,eslint}.{config,workspace}.*',
  '**/.{mocharc,eslintrc,oxlintrc}*',
]);

const DEPENDENCY_FIELD = /^(dev|peer|optional)?dependencies$/i;
const PUBLIC_TAG = /@(?:public|api|beta|alpha)\b/g;

function failure(cause: Cause, what: string, items: readonly string[]): Failure[] {
  return items.length > 0 ? [{ cause, message: `${what}: ${listOf(items, 10)}` }] : [];
}

/** A package.json also holds the scripts that verify the change, hooks, and entry points that keep code alive. */
async function changesMoreThanDependencies({ before, after }: Diff, file: string): Promise<boolean> {
  const rest = async (tree: Tree): Promise<unknown> =>
    Object.entries(parse((await readText(tree, file)) ?? '') ?? {}).filter(([field]) => !DEPENDENCY_FIELD.test(field));
  return nameOf(file) === 'package.json' && !isDeepStrictEqual(await rest(before), await rest(after));
}

async function pathFailures(diff: Diff, { scope, policy, settings }: DiffRules): Promise<Failure[]> {
  const isProtected = globMatcher(settings.protect);
  const guarded: string[] = [];
  const outside: string[] = [];
  for (const { file } of diff.files) {
    const steers = policy.guards(file) || isProtected(file) || STEERS_CHECKS(file);
    if (steers || (await changesMoreThanDependencies(diff, file))) guarded.push(file);
    else if (diff.after.opaque.has(file) || !scope.allows(file, !diff.before.files.has(file))) outside.push(file);
  }
  return [
    ...failure('protected-path', 'The gate, settings and hooks may not be changed', guarded),
    ...failure('out-of-scope', 'These are outside the allowed paths', outside),
  ];
}

/** Calling dead code public silences its finding as well as any suppression. */
async function publicTags({ before, after, files }: Diff, { fixes }: Task): Promise<string[]> {
  if (!fixes.some(({ rule }) => /^(dead|design)\//.test(rule))) return [];
  const names = files.map(({ file }) => file);
  const [old, now] = await Promise.all([readTexts(before, names), readTexts(after, names)]);
  const tags = (text = ''): number => text.match(PUBLIC_TAG)?.length ?? 0;
  return names
    .filter((file) => tags(now.get(file)) > tags(old.get(file)))
    .map((file) => `a tag such as @public in ${file}`);
}

function sizeFailures({ whole }: Diff, { maxFiles, maxLines }: DiffRules['settings']): Failure[] {
  const lines = sum(whole.map(({ added, removed }) => added + removed));
  if (whole.length <= maxFiles && lines <= maxLines) return [];
  const message = `The change has ${whole.length} files and ${lines} lines; the limits are ${maxFiles} and ${maxLines}.`;
  return [{ cause: 'oversize', message }];
}

/** What is wrong with a diff in itself, before any of its code is run. */
export async function brokenRules(diff: Diff, rules: DiffRules): Promise<Failure[]> {
  const { before, after, files } = diff;
  if (files.length === 0) return [{ cause: 'no-change', message: 'No file was changed.' }];
  const [suppressions, weakened] = await Promise.all([
    findAddedSuppressions(
      before,
      after,
      files.map(({ file }) => file),
    ),
    findWeakenedTests(before, after),
  ]);
  const silencers = suppressions.map(({ file, line, directive }) => `${directive} at ${file}:${line}`);
  return [
    ...failure('suppression', 'Suppressions may not be added', [...silencers, ...(await publicTags(diff, rules.task))]),
    ...failure(
      'weakened-test',
      'Tests may not be weakened',
      weakened.map(({ file, message }) => `${file}: ${message}`),
    ),
    ...(await pathFailures(diff, rules)),
    ...sizeFailures(diff, rules.settings),
  ];
}
