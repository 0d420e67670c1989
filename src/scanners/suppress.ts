import type { Suppression } from '../model/facts.ts';
import type { AcceptedFinding, Diagnostic, Finding, Place } from '../model/finding.ts';
import { isGroup } from '../model/known-findings.ts';
import type { FileFacts } from './parsing/file-facts.ts';
import type { RuleSet } from './rule-set.ts';

/** These speak of a whole file, so a suppression anywhere in it counts. */
const WHOLE_FILE = new Set(['dead/file', 'design/file-size', 'docs/guide-size']);

const names = ({ rules }: Suppression, rule: string): boolean =>
  rules.some((id) => id === rule.toLowerCase() || (id.endsWith('/*') && rule.startsWith(id.slice(0, -1))));

function complaint(suppression: Suppression, used: boolean, ruleSet: RuleSet): string | undefined {
  const unknown = suppression.rules.find((id) => !ruleSet.isKnown(id));
  if (suppression.rules.length === 0) return 'names no rule. Write "entropy-ignore RULE: reason"';
  if (unknown) return `names "${unknown}", which is no rule. Write "entropy-ignore RULE: reason"`;
  if (!used) return `is unused: the next line has no ${suppression.rules.join(' or ')} finding. Delete it`;
  return suppression.reason
    ? undefined
    : `gives no reason. Write "entropy-ignore ${suppression.rules.join(', ')}: why"`;
}

/** Sets aside what `entropy-ignore` comments silence. With `allRulesRan`, a comment that silences nothing is reported. */
export function applySuppressions(
  all: readonly Finding[],
  facts: ReadonlyMap<string, FileFacts>,
  ruleSet: RuleSet,
  allRulesRan: boolean,
): { findings: Finding[]; accepted: AcceptedFinding[]; diagnostics: Diagnostic[] } {
  const used = new Set<Suppression>();
  const findings: Finding[] = [];
  const accepted: AcceptedFinding[] = [];
  for (const finding of all) {
    const places: Place[] = isGroup(finding) ? [finding, ...(finding.related ?? [])] : [finding];
    const covering = places.flatMap(({ file, line }) =>
      (facts.get(file)?.suppressions ?? []).filter(
        (each) =>
          names(each, finding.rule) && (WHOLE_FILE.has(finding.rule) || (each.line <= line && line <= each.through)),
      ),
    );
    for (const suppression of covering) used.add(suppression);
    if (covering.length > 0) accepted.push({ ...finding, acceptedBy: 'suppression' });
    else findings.push(finding);
  }
  const diagnostics = [...facts].flatMap(([file, { suppressions = [], role }]) =>
    suppressions.flatMap((each) => {
      const problem = role === 'fixture' ? undefined : complaint(each, used.has(each) || !allRulesRan, ruleSet);
      return problem ? [{ file, message: `The suppression on line ${each.line} ${problem}.` }] : [];
    }),
  );
  return { findings, accepted, diagnostics };
}
