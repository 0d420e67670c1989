/** One level of risk in `risk-policy.json`, and what a change at that level needs before it merges. */
export interface Tier {
  name: string;
  covers(file: string): boolean;
  requiredChecks: string[];
  requireApproval: boolean;
  requireReviewAgent: boolean;
}

export interface RiskPolicy {
  /** Highest first, and never empty. */
  tiers: Tier[];
  /** Whether the file sets the rules: the contract, the settings, the baseline, a workflow or a hook. */
  guards(file: string): boolean;
}

/** A file that sets the rules is in the highest tier, and so is one that no tier covers. */
function rankOf(policy: RiskPolicy, file: string): number {
  if (policy.guards(file)) return 0;
  const rank = policy.tiers.findIndex((tier) => tier.covers(file));
  return Math.max(rank, 0);
}

/** The highest tier that any of the paths is in. Give both paths of a rename. */
export function tierOf(policy: RiskPolicy, paths: readonly string[]): Tier {
  const rank = paths.reduce((highest, file) => Math.min(highest, rankOf(policy, file)), policy.tiers.length - 1);
  return policy.tiers[rank]!;
}

const KNOWN_TIERS = ['critical', 'high', 'medium', 'low'];

/** Highest first: the usual names by their meaning, and any other set of names as it was written. */
export function orderTiers(names: readonly string[]): string[] {
  if (!names.every((name) => KNOWN_TIERS.includes(name))) return [...names];
  return KNOWN_TIERS.filter((name) => names.includes(name));
}
