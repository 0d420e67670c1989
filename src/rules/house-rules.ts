import type { HouseRule } from '../config/house-rules.ts';
import type { Draft } from '../model/finding.ts';
import { hashOf } from '../model/hash.ts';
import type { CodeContext, HouseContext, HouseReport, Visitor } from '../model/rule.ts';
import { clip } from '../model/words.ts';
import { globMatcher } from '../workspace/globs.ts';
import { banOf, visitImports, type Ban } from './custom/banned-import.ts';
import { checkFileName, checkLength } from './custom/conventions.ts';
import { findPattern, VARIABLE } from './custom/pattern.ts';
import { maskSecrets } from './exposure/credentials.ts';
import type { ProjectContext, Rule } from './rule.ts';
import { sourceOf } from './syntax.ts';

const LONGEST_QUOTE = 100;

const shorten = (code: string): string => clip(code.replace(/\s+/g, ' '), LONGEST_QUOTE);

/** Fills in `$NAME`s. `source` is the text that the values come from, whose secrets must not show. */
function wording(
  templates: Pick<Draft, 'message' | 'fix'>,
  values: Record<string, string>,
  source: string,
): Pick<Draft, 'message' | 'fix'> {
  const fill = (template: string): string =>
    maskSecrets(template, source).replace(VARIABLE, (written, name: string) =>
      values[name] === undefined ? written : shorten(maskSecrets(String(values[name]), source)),
    );
  return { message: fill(templates.message), fix: fill(templates.fix) };
}

function houseContext(rule: HouseRule, context: CodeContext): HouseContext {
  const { text } = context;
  let rewrittenUntil = 0;
  function report({ at, values, message = rule.message, fix = rule.fix, rewrite }: HouseReport): void {
    if (typeof at?.start !== 'number') throw new Error('report() needs a node, as in report({ at: node }).');
    const { start, end } = at;
    const match = sourceOf(context, at);
    // An edit is part of the finding, so it must not carry a secret; and edits must not overlap.
    const canRewrite = rewrite !== undefined && maskSecrets(rewrite, text) === rewrite && start >= rewrittenUntil;
    if (canRewrite) rewrittenUntil = end;
    context.report({
      at: { start, end },
      ...wording({ message, fix }, { MATCH: match, ...values }, text),
      identity: hashOf(maskSecrets(match, text).replace(/\s+/g, '')),
      ...(canRewrite && { edits: [{ start, end, text: rewrite }], imports: rule.rewriteImports }),
    });
  }
  return { ...context, report };
}

function visitorOf(rule: HouseRule, ban: Ban | undefined, context: HouseContext): Visitor {
  const { pattern, fileName, maxLines } = rule;
  if (pattern) findPattern(context, pattern, rule).forEach(context.report);
  if (fileName) checkFileName(context, fileName);
  if (maxLines) checkLength(context, maxLines);
  if (ban) return visitImports(context, ban, rule);
  const visitor = rule.visit ? rule.visit(context) : {};
  if (typeof visitor !== 'object' || visitor instanceof Promise) {
    throw new Error('visit() must return handlers, as in { CallExpression(node) { … } }.');
  }
  return visitor;
}

type Scope = (file: string, layer: string | undefined) => boolean;

function scopeOf({ paths, except, layers }: HouseRule): Scope {
  const isIncluded = paths ? globMatcher(paths) : () => true;
  const isExcepted = globMatcher(except);
  return (file, layer) =>
    isIncluded(file) && !isExcepted(file) && !file.startsWith('layers.config.') && (!layers || layers.includes(layer!));
}

/** Imports of a banned file whose specifier does not show it, because it is an alias or a workspace's name. */
function reportAliases(rule: HouseRule, ban: Ban, applies: Scope, { project, report }: ProjectContext): void {
  for (const { file, role } of project.modules.values()) {
    if (!rule.roles.some((wanted) => wanted === role) || !applies(file, project.layerOf(file))) continue;
    for (const { to, specifier, kind, names, line, column } of project.graph.edgesFrom(file)) {
      if (!to || kind === 'mention' || !ban.byFile(to, file) || ban.bySpecifier(specifier, file)) continue;
      if (!ban.byNames(names.map(({ name }) => name))) continue;
      report({ file, line, column, identity: specifier, ...wording(rule, { MATCH: specifier }, specifier) });
    }
  }
}

function toRule(rule: HouseRule): Rule {
  const applies = scopeOf(rule);
  const ban = rule.import && banOf(rule.import, rule.names);
  const [invalid, valid] = [rule.invalid[0], rule.valid[0]].map((one) => (typeof one === 'object' ? one.code : one));
  return {
    id: `custom/${rule.id}`,
    severity: rule.severity,
    summary: rule.message,
    reason: `A house rule of this repository. ${rule.fix}`,
    example: invalid && valid ? { invalid, valid } : undefined,
    roles: rule.roles,
    local: true,
    visit: (context) => (applies(context.file, context.layer) ? visitorOf(rule, ban, houseContext(rule, context)) : {}),
    conclude: ban && ((context) => reportAliases(rule, ban, applies, context)),
  };
}

/** Only the parsing process, which loads the real settings, may call their `visit`. */
export function houseRules(custom: readonly HouseRule[]): Rule[] {
  return custom.map(toRule);
}
