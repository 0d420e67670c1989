import { parseTyped } from '../config/problems.ts';
import { contractSchema, mergeRuleOf, type Contract } from '../config/risk-contract.ts';
import { parseTypedJson } from '../config/typed-json.ts';
import { UserError } from '../model/errors.ts';
import { orderTiers, type RiskPolicy } from '../model/risk.ts';
import { globMatcher } from './globs.ts';
import { readSettingsSource } from './settings.ts';
import { readText, type Tree } from './tree.ts';

export const CONTRACT_FILE = 'risk-policy.json';

/** Files that decide what the checks find, or whether they run at all. */
const RULE_FILES = [
  CONTRACT_FILE,
  'layers.config.*',
  '{.,}entropy{-,/}baseline.json',
  '**/{.,}knip.{json,jsonc,js,ts}',
  '**/knip.config.*',
  '.dependency-cruiser.*',
  '.jscpd.json',
  '.github/{workflows,actions}/**',
  '{.github/,docs/,}codeowners',
  '{.husky,.githooks,.lefthook}/**',
  '{.,}lefthook{,-local}.*',
  '{.,}simple-git-hooks.*',
  '.pre-commit-config.yaml',
  '.claude/{settings*.json,hooks/**}',
  '.codex/**',
];

/** Without a contract, only the files that set the rules are high risk. */
const DEFAULT_CONTRACT = { version: '1', riskTierRules: { high: [], low: ['**'] } };

export interface LoadedPolicy extends RiskPolicy {
  contract: Contract;
  /** False when the tree has no contract, and the default stands in. */
  written: boolean;
}

async function readContract(tree: Tree): Promise<unknown> {
  const text = await readText(tree, CONTRACT_FILE);
  if (text !== undefined) return parseTypedJson(text, CONTRACT_FILE);
  // Falling back to the default here would drop the team's rules without a word.
  const lookalike = [...tree.files.keys(), ...tree.opaque.keys()].find((file) => file.toLowerCase() === CONTRACT_FILE);
  if (lookalike) throw new UserError(`Cannot use ${lookalike}. Make it a regular file named ${CONTRACT_FILE}.`);
  return DEFAULT_CONTRACT;
}

/** The risk policy as one tree has it. To judge a change, give the tree of its base. */
export async function loadRiskPolicy(tree: Tree): Promise<LoadedPolicy> {
  const contract = parseTyped(contractSchema, await readContract(tree), CONTRACT_FILE);
  const tiers = orderTiers(Object.keys(contract.riskTierRules)).map((name) => ({
    name,
    covers: globMatcher(contract.riskTierRules[name]!),
    ...mergeRuleOf(contract, name),
  }));
  const isRuleFile = globMatcher(RULE_FILES);
  const settingsFiles = Object.keys((await readSettingsSource(tree))?.texts ?? {});
  // Some file systems and tools take these names in any letter case.
  const guards = (file: string): boolean => isRuleFile(file.toLowerCase()) || settingsFiles.includes(file);
  return { tiers, guards, contract, written: tree.files.has(CONTRACT_FILE) };
}
