import { UserError } from '../../model/errors.ts';
import type { GateResult } from '../../model/gate.ts';
import { tierOf } from '../../model/risk.ts';
import type { Weakening } from '../../model/test-cases.ts';
import { count, listOf } from '../../model/words.ts';
import { findAddedSuppressions } from '../../scanners/added-suppressions.ts';
import { findWeakenedTests } from '../../scanners/weakened-tests.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { CONTRACT_FILE, loadRiskPolicy } from '../../workspace/risk-policy.ts';
import type { Change } from './change.ts';
import type { ScanRecord } from './scan-record.ts';

/** A result whose verdict is still open. Later steps add to it. */
export type Preflight = Omit<GateResult, 'version' | 'stage' | 'verdict'>;

function scanReasons({ problems, findings, withheld, debt, maxDebtIncrease = Infinity }: ScanRecord): string[] {
  const reasons = [
    ...problems,
    ...findings
      .filter(({ failing }) => failing)
      .map(({ file, line, rule, message, fix }) => `New ${rule} at ${file}:${line}: ${message} ${fix}`),
  ];
  if (withheld > 0) {
    reasons.push(`${count(withheld, 'new finding')} cannot be shown here. Run "entropy gate --base" in your checkout.`);
  }
  if (debt && debt.after - debt.before > maxDebtIncrease) {
    reasons.push(
      `Debt rises from ${debt.before} to ${debt.after}, and gate.maxDebtIncrease allows ${maxDebtIncrease}.`,
    );
  }
  return reasons;
}

function docsDrift({ policy, files, trees }: Change): string[] {
  return policy.contract.docsDriftRules.flatMap(({ paths, docs, message = '' }) => {
    const isDoc = globMatcher(docs);
    const touched = files.filter(globMatcher(paths)).filter((file) => !isDoc(file));
    // Deleting the page is not updating it.
    if (touched.length === 0 || files.some((file) => isDoc(file) && trees.head.files.has(file))) return [];
    return [`${listOf(touched, 3)} changed without its docs. Update ${docs.join(' or ')}. ${message}`.trim()];
  });
}

/** A broken contract on the base would stop the gate for every later change, the one that mends it included. */
async function brokenContract({ files, trees }: Change): Promise<string[]> {
  if (!files.some((file) => file.toLowerCase() === CONTRACT_FILE)) return [];
  try {
    await loadRiskPolicy(trees.head);
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.message.split('\n').map((fault) => `The change breaks the contract. ${fault}`);
  }
}

function tierNotes({ policy, files }: Change): string[] {
  const guarded = files.filter(policy.guards);
  const uncovered = files.filter((file) => !policy.guards(file) && !policy.tiers.some(({ covers }) => covers(file)));
  const notes: string[] = [];
  if (files.length === 0) notes.push('The head changes nothing against the base.');
  if (!policy.written) notes.push(`The base has no ${CONTRACT_FILE}, so no check is required.`);
  if (guarded.length > 0) {
    notes.push(
      `The change touches the rules (${listOf(guarded)}): it is in the highest tier, under those of the base.`,
    );
  }
  if (uncovered.length > 0) notes.push(`No tier covers ${listOf(uncovered)}, so the highest applies.`);
  return notes;
}

const isMild = ({ kind }: Weakening): boolean => kind === 'assertions-changed';

/** All but the scan is worked out here from git, so a scan job that the change has tampered with cannot lower its tier. */
export async function preflight(change: Change, scan: ScanRecord): Promise<Preflight> {
  const { base, head, files, trees, policy, tier } = change;
  const [weakenedTests, addedSuppressions, broken] = await Promise.all([
    findWeakenedTests(trees.start, trees.head),
    findAddedSuppressions(trees.start, trees.head, files),
    brokenContract(change),
  ]);
  return {
    tier: tier.name,
    requiredChecks: tier.requiredChecks,
    reasons: [...broken, ...scanReasons(scan), ...docsDrift(change)],
    notes: tierNotes(change),
    base,
    head,
    files: files.map((file) => ({ file, tier: tierOf(policy, [file]).name })),
    complete: scan.complete,
    findings: scan.findings,
    debt: scan.debt,
    // A comment shows only the first few, and most changed assertions are harmless.
    weakenedTests: weakenedTests.toSorted((a, b) => Number(isMild(a)) - Number(isMild(b))),
    addedSuppressions,
    checks: [],
  };
}

export function conclude(stage: GateResult['stage'], first: Preflight, ...later: Partial<Preflight>[]): GateResult {
  const steps: Partial<Preflight>[] = [first, ...later];
  const reasons = steps.flatMap((step) => step.reasons ?? []);
  return {
    version: 1,
    stage,
    verdict: reasons.length === 0 ? 'pass' : 'fail',
    ...(Object.assign({}, ...steps) as Preflight),
    reasons,
    notes: steps.flatMap((step) => step.notes ?? []),
    checks: steps.flatMap((step) => step.checks ?? []),
  };
}
