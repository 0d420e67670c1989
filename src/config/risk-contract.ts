import { z } from 'zod';
import { didYouMean } from './problems.ts';
import { texts } from './values.ts';

const text = z.string().trim().min(1);
const globs = texts.refine((list) => list.length > 0, 'Give at least one glob');

/** Tier names are the same in any letter case. */
function byTier<Value extends z.ZodType>(value: Value): z.ZodType<Record<string, z.output<Value>>> {
  const plain = (name: string): string => name.trim().toLowerCase();
  return z
    .record(z.string().regex(/^\s*[A-Za-z]/), value, {
      error: (issue) => (issue.code === 'invalid_key' ? "A tier's name starts with a letter" : undefined),
    })
    .refine(
      (tiers) => new Set(Object.keys(tiers).map(plain)).size === Object.keys(tiers).length,
      'A tier is named twice',
    )
    .transform((tiers) => Object.fromEntries(Object.entries(tiers).map(([name, item]) => [plain(name), item])));
}

const mergeRule = z.strictObject({
  requiredChecks: texts.default([]).describe('Checks that must succeed on the head commit.'),
  requireApproval: z.boolean().default(false).describe('A person must approve the head commit.'),
  requireReviewAgent: z.boolean().default(true).describe('Wait for the review agent, if one is set.'),
});

const checkSource = z.strictObject({
  app: text.default('github-actions').describe('The slug of the GitHub App that reports the check.'),
  login: text.optional().describe('The account whose commit status counts, in place of an app.'),
  run: text.optional().describe('The command that stands for the check in a local "gate --merge".'),
});

const docsDriftRule = z.strictObject({
  paths: globs.describe('A change to any of these files...'),
  docs: globs.describe('...must come with a change to one of these.'),
  message: text.optional(),
});

const reviewAgent = z.strictObject({
  login: text.describe('The account that writes its comments, such as "reviewer[bot]".'),
  checkName: text.describe('The check that it reports on each commit.'),
  app: text.optional().describe("The slug of its GitHub App. Default: the login without '[bot]'."),
  timeoutMinutes: z.number().min(0).max(360).default(20),
  rerunComment: text.optional().describe('The comment that makes it review again.'),
});

const evidenceRule = z.strictObject({
  paths: globs.describe('A change to any of these files needs the flows.'),
  flows: texts.refine((list) => list.length > 0, 'Name at least one flow'),
  entrypoint: text.optional().describe('The URL, route or command at which each flow must start.'),
  account: text.optional().describe('The account as which each flow must run.'),
  maxAgeHours: z.number().positive().default(24),
});

/** `risk-policy.json`. It is data alone, so a job that holds a write token may read it. */
export const contractSchema = z
  .strictObject({
    $schema: z.string().optional(),
    description: z.string().optional(),
    version: z.literal(['1', 1], 'This release reads version "1". For a later one, upgrade entropy-gc'),
    riskTierRules: byTier(texts)
      .refine((tiers) => Object.keys(tiers).length > 0, 'Name at least one tier')
      .describe('Globs by tier. The highest tier that a change touches wins.'),
    mergePolicy: byTier(mergeRule).default({}).describe('What each tier needs before it merges.'),
    checks: z.record(z.string(), checkSource).default({}).describe('Where each required check comes from.'),
    docsDriftRules: z.array(docsDriftRule).default([]),
    reviewAgent: reviewAgent.optional(),
    evidence: z.array(evidenceRule).default([]),
  })
  .superRefine(
    (contract, context) => {
      const tiers = Object.keys(contract.riskTierRules);
      for (const name of Object.keys(contract.mergePolicy).filter((one) => !tiers.includes(one))) {
        const message = `riskTierRules has no tier "${name}".${didYouMean(name, tiers)}`;
        context.addIssue({ code: 'custom', path: ['mergePolicy', name], message });
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

export type Contract = z.output<typeof contractSchema>;
export type CheckSource = z.output<typeof checkSource>;
export type ReviewAgent = z.output<typeof reviewAgent>;
export type EvidenceRule = z.output<typeof evidenceRule>;

export function mergeRuleOf(contract: Contract, tier: string): z.output<typeof mergeRule> {
  return contract.mergePolicy[tier] ?? mergeRule.parse({});
}

export function sourceOf(contract: Contract, check: string): CheckSource {
  return checkSource.parse(Object.hasOwn(contract.checks, check) ? contract.checks[check] : {});
}
