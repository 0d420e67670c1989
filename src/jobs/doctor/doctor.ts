import type { Settings } from '../../config/schema.ts';
import { messageOf } from '../../model/errors.ts';
import type { GapSummary } from '../../model/gaps/summary.ts';
import { count, listOf } from '../../model/words.ts';
import { readBaseline } from '../../scanners/baseline.ts';
import { checkExamples } from '../../scanners/examples.ts';
import { checkRuleIds, ruleSetOf } from '../../scanners/rule-set.ts';
import { idleGlobs } from '../../scanners/settings-check.ts';
import { createArchitecture } from '../../workspace/architecture.ts';
import { installMark } from '../../workspace/environment.ts';
import { findCommit, type Repository } from '../../workspace/git.ts';
import { isShallow } from '../../workspace/history.ts';
import { readLessons } from '../../workspace/lessons.ts';
import { isOnPath } from '../../workspace/package-manager.ts';
import { loadRiskPolicy } from '../../workspace/risk-policy.ts';
import { findSettingsFile, loadSettings } from '../../workspace/settings.ts';
import { readText, workingTree, type Tree } from '../../workspace/tree.ts';
import { listGaps, openGapDesk } from '../gaps/desk.ts';
import { entropyCommand } from '../init/hook-script.ts';
import { CLAUDE_HOOKS } from '../init/steps/claude.ts';
import { rateHarness, readClaudeEvents, readWiring, type Rating, type Wiring } from './harness.ts';

/** A `fault` is something that is set up and does not work. A `warning` is something that is not set up. */
interface Note {
  status: 'ok' | 'warning' | 'fault';
  message: string;
  remedy?: string;
}

export interface Diagnosis {
  version: 1;
  checks: (Note & { name: string })[];
  harness: Rating;
}

const ok = (message: string): Note => ({ status: 'ok', message });
const warning = (message: string, remedy: string): Note => ({ status: 'warning', message, remedy });
const fault = (message: string, remedy: string): Note => ({ status: 'fault', message, remedy });

const initStep = (name: string): string => `Run "entropy init --only ${name}".`;

async function checkHistory({ root }: Repository): Promise<Note[]> {
  if (!(await findCommit(root, 'HEAD'))) return [warning('There are no commits yet.', 'Commit your files.')];
  if (!(await isShallow(root))) return [ok('The whole history is here.')];
  return [warning('The clone is shallow, so trends and proofs lack history.', 'Run "git fetch --unshallow".')];
}

async function checkPackages(tree: Tree): Promise<Note[]> {
  const manifest = (await readText(tree, 'package.json')) ?? '';
  if (!/"(dev)?dependencies"\s*:\s*\{\s*"/i.test(manifest)) return [];
  if (installMark(tree.root) !== undefined) return [ok('They are installed.')];
  return [
    warning('They are not installed, so no change or case can be verified.', "Run your package manager's install."),
  ];
}

async function checkSettings(tree: Tree, settings: Settings): Promise<Note[]> {
  const file = findSettingsFile(tree);
  if (!file) return [warning('There is no layers.config.ts, so no layer is checked.', initStep('layers'))];
  await checkRuleIds(settings, ruleSetOf(settings), file);
  const idle = idleGlobs({ tree, settings, ...createArchitecture(settings, tree) });
  if (idle.length === 0) return [ok(`${file} has ${count(settings.layers.length, 'layer')}.`)];
  return idle.map(({ message }) => fault(message, `Edit ${file}.`));
}

async function checkHouseRules(tree: Tree, settings: Settings): Promise<Note[]> {
  return (await checkExamples(tree, settings)).flatMap(({ rule, examples, problems }) => {
    if (examples === 0) return [warning(`${rule} has no examples.`, 'Give it "valid" and "invalid" code.')];
    if (problems.length === 0) return [ok(`${rule} gets its ${count(examples, 'example')} right.`)];
    return problems.map((problem) => fault(`${rule}: ${problem}`, 'Correct the rule or the example.'));
  });
}

function checkCommitHook({ lintDeclared, hookActive }: Wiring): Note {
  if (lintDeclared.length === 0) return warning('Commits are not linted.', initStep('pre-commit'));
  if (hookActive) return ok(`Commits are linted, by ${listOf(lintDeclared)}.`);
  const remedy = 'Run the install command of your hook manager, or "chmod +x" the hook.';
  return fault(`${listOf(lintDeclared)} would lint commits, but git runs no pre-commit hook here.`, remedy);
}

function checkClaude(tree: Tree, events: string[]): Note {
  const missing = Object.keys(CLAUDE_HOOKS).filter((event) => !events.includes(event));
  if (missing.length > 0) return warning(`There is no hook for ${listOf(missing)}.`, initStep('claude'));
  if (entropyCommand(tree) !== 'entropy' || isOnPath('entropy')) return ok('All its hooks are installed.');
  return warning(
    'Its hooks cannot find entropy in node_modules or on PATH.',
    'Add entropy-gc to the dev dependencies.',
  );
}

function checkCi({ ciWithEntropy }: Wiring): Note[] {
  if (ciWithEntropy.length > 0) return [ok(`entropy runs in ${listOf(ciWithEntropy, 3)}.`)];
  return [warning('No workflow runs entropy.', 'Run "entropy init --only workflows", or use "entropy schedule".')];
}

function checkGaps({ open, breached }: GapSummary): Note[] {
  if (breached === 0) return [ok(`${open} open, none breached.`)];
  return [warning(`${breached} of ${count(open, 'open gap')} breached the SLA.`, '"entropy gap list" shows which.')];
}

async function checkBaseline(tree: Tree): Promise<Note[]> {
  const known = await readBaseline(tree);
  return known ? [ok(`It accepts ${count(known.length, 'finding')}.`)] : [];
}

async function checkRisk(tree: Tree): Promise<Note[]> {
  const { written, tiers } = await loadRiskPolicy(tree);
  return written ? [ok(`The contract has ${count(tiers.length, 'tier')}.`)] : [];
}

/** Runs every check, whatever the others find. With `github`, it also tries GitHub, and reads the gaps there. */
export async function diagnose(repository: Repository, { github = false } = {}): Promise<Diagnosis> {
  const tree = await workingTree(repository);
  const wiring = await readWiring(tree);
  const checks: Diagnosis['checks'] = [];
  /** Our errors say what to do, so one that is thrown stands as the fault. */
  const attempt = async <Found>(name: string, read: () => Found | Promise<Found>): Promise<Found | undefined> => {
    try {
      return await read();
    } catch (error) {
      checks.push({ name, ...fault(messageOf(error), 'Correct that, and run "entropy doctor" again.') });
      return undefined;
    }
  };
  const check = async (name: string, judge: () => Note[] | Promise<Note[]>): Promise<void> => {
    for (const note of (await attempt(name, judge)) ?? []) checks.push({ name, ...note });
  };

  await check('git', () => checkHistory(repository));
  await check('packages', () => checkPackages(tree));
  const settings = await attempt('settings', () => loadSettings(tree));
  if (settings) await check('settings', () => checkSettings(tree, settings));
  if (settings) await check('house rules', () => checkHouseRules(tree, settings));
  await check('baseline', () => checkBaseline(tree));
  await check('risk', () => checkRisk(tree));
  await check('pre-commit', () => [checkCommitHook(wiring)]);
  const claudeEvents = await attempt('Claude Code', () => readClaudeEvents(tree));
  if (claudeEvents) await check('Claude Code', () => [checkClaude(tree, claudeEvents)]);
  await check('ci', () => checkCi(wiring));
  const lessons = settings && (await attempt('lessons', () => readLessons(tree, settings.gaps.lessons)));
  const gaps = settings && (await attempt('gaps', () => readSummary(repository, settings, github)));
  if (gaps) await check('gaps', () => checkGaps(gaps));
  const harness = rateHarness({ ...wiring, claudeEvents: claudeEvents ?? [] }, lessons ?? [], gaps);
  return { version: 1, checks, harness };
}

async function readSummary(
  repository: Repository,
  settings: Settings,
  onGitHub: boolean,
): Promise<GapSummary | undefined> {
  if (!(await findCommit(repository.root, 'HEAD'))) return undefined;
  const github = onGitHub ? await (await import('../../github/client.ts')).connectGitHub(repository) : undefined;
  return listGaps(await openGapDesk(repository, { github, settings }));
}
