import { z } from 'zod';
import type { HouseContext, Visitor } from '../model/rule.ts';
import { patternProblem } from './patterns.ts';
import { didYouMean } from './problems.ts';
import { severityOrOff, texts } from './values.ts';

const KINDS = ['pattern', 'import', 'fileName', 'maxLines', 'visit'] as const;
const KIND_OF_OPTION = { where: ['pattern'], names: ['import'], rewrite: ['pattern', 'import'] } as const;
const ROLES = ['source', 'test', 'script', 'config', 'migration', 'example'] as const;

const sentence = (what: string): z.ZodString => z.string(`Required: ${what}`).trim().min(1, `Required: ${what}`);

/** Kept as source and flags, since settings cross processes as JSON. */
const expression = z.union([z.instanceof(RegExp), z.string()]).transform((typed, context) => {
  try {
    const { source, flags } = new RegExp(typed);
    return { source, flags: flags.replace(/[gy]/g, '') };
  } catch (error) {
    context.addIssue(String(error).replace(/^\w+: /, ''));
    return z.NEVER;
  }
});

const example = z.union([
  z.string(),
  z.strictObject({ code: z.string().default(''), file: z.string().optional(), output: z.string().optional() }),
]);
const examples = z.union([z.array(example), example.transform((one) => [one])]).default([]);

const fields = z.strictObject({
  /** Findings have the id `custom/ID`. */
  id: z
    .string('Required: a name such as "use-clock"')
    .trim()
    .transform((id) => id.replace(/^custom\//, ''))
    .pipe(z.string().regex(/^\w[\w.-]*$/, 'Use letters, digits and dashes, as in "use-clock"')),
  /** What is wrong. `$MATCH` and the pattern's variables quote what matched. */
  message: sentence('what is wrong'),
  /** What to do instead. It can quote as `message` does. */
  fix: sentence('what to do instead'),
  severity: severityOrOff.default('error'),

  /** Code to forbid: an ast-grep pattern, a list of them, or an ast-grep rule object. */
  pattern: z.union([texts, z.record(z.string(), z.unknown())]).optional(),
  /** A regular expression for the text of each of the pattern's variables. */
  where: z.record(z.string(), expression).optional(),
  /** Packages or files of the repository that must not be imported. */
  import: texts.optional(),
  /** Only these names of it. */
  names: texts.optional(),
  /** A case such as `kebab-case`, or a regular expression that each file's name must match. */
  fileName: expression.optional(),
  maxLines: z.int().positive().optional(),
  visit: z
    .custom<(context: HouseContext) => Visitor>((value) => typeof value === 'function', 'Expected a function')
    .optional(),
  /** What replaces the match, or the import's specifier. */
  rewrite: z.string().optional(),
  /** The names that a rewrite uses, each with the file or package to import it from. */
  rewriteImports: z.record(z.string(), z.string()).optional(),

  paths: texts.optional(),
  except: texts.default([]),
  layers: texts.optional(),
  roles: texts.pipe(z.array(z.enum(ROLES))).default([...ROLES]),

  /** Code, or for `fileName` paths, that the rule must pass. `entropy doctor` checks. */
  valid: examples,
  /** Code, or for `fileName` paths, that the rule must report. */
  invalid: examples,
});

export type HouseRule = z.output<typeof fields>;

/** A house rule as people write it. */
export type HouseRuleConfig = z.input<typeof fields>;

function checkRule(rule: HouseRule, context: z.RefinementCtx): void {
  const complain = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path });
  const kinds = KINDS.filter((kind) => rule[kind] !== undefined);
  if (kinds.length !== 1) return complain(`Give exactly one of ${KINDS.join(', ')}.`);
  for (const [option, needed] of Object.entries(KIND_OF_OPTION)) {
    const isStray = rule[option as keyof HouseRule] !== undefined && !needed.some((kind) => kind === kinds[0]);
    if (isStray) complain(`It needs ${needed.join(' or ')}.`, option);
  }
  if (!rule.pattern) return;
  const problem = patternProblem(rule.pattern);
  if (problem) complain(problem, 'pattern');
  const bound = new Set(['MATCH', ...(JSON.stringify(rule.pattern).match(/(?<=\$)[A-Z_][A-Z\d_]*/g) ?? [])]);
  const used = {
    rewrite: rule.rewrite?.match(/(?<=\$)[A-Z_][A-Z\d_]*/g) ?? [],
    where: Object.keys(rule.where ?? {}).map((name) => name.replace(/^\$+/, '')),
  };
  for (const [option, names] of Object.entries(used)) {
    for (const name of names) if (!bound.has(name)) complain(`The pattern has no $${name}.`, option);
  }
}

export const houseRulesSchema = z
  .array(fields.superRefine(checkRule))
  .refine((rules) => new Set(rules.map(({ id }) => id.toLowerCase())).size === rules.length, 'Two rules have one id')
  .default([]);

/** A rule scoped to a misspelt layer would silently apply nowhere. */
export function checkLayerNames(
  settings: { layers: { name: string }[]; custom: HouseRule[] },
  context: z.RefinementCtx,
): void {
  const known = settings.layers.map(({ name }) => name);
  for (const [index, { layers = [] }] of settings.custom.entries()) {
    for (const name of layers.filter((each) => !known.includes(each))) {
      const message = `There is no layer "${name}".${didYouMean(name, known)}`;
      context.addIssue({ code: 'custom', message, path: ['custom', index, 'layers'] });
    }
  }
}
