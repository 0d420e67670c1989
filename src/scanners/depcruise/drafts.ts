import type { Draft } from '../../model/finding.ts';
import type { Rule } from '../../rules/rule.ts';
import { nameOf } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import type { Violation } from './run.ts';

function whatHappens({ from, to, specifier, route, isCycle }: Violation): [message: string, fix: string] {
  if (isCycle)
    return [
      `The cycle ${[from, ...route].join(' → ')}`,
      `Remove the import of ${specifier ?? to}, or another of the cycle.`,
    ];
  if (route.length > 0)
    return [`Reaching ${to} through ${route.join(' → ')}`, 'Remove one of the imports on that route.'];
  if (to)
    return [
      `The import of ${specifier ?? to}`,
      `Remove the import of ${specifier ?? to}, or move the code that needs it.`,
    ];
  return ['This file', 'Change, move or delete the file so that it meets the rule.'];
}

function toDraft(violation: Violation, project: Project): Draft {
  const { rule, comment, config, from, to, specifier, route, isCycle } = violation;
  const edge = project.graph.edgesFrom(from).find((candidate) => candidate.specifier === specifier);
  const [subject, fix] = whatHappens(violation);
  const others = route.length > 0 ? route : [to ?? from];
  return {
    rule: `depcruise/${rule}`,
    file: from,
    line: edge?.line ?? 1,
    column: edge?.column,
    message: `${subject} breaks the rule "${rule}" of ${config}.`,
    fix: comment ? `${fix} The rule says: ${comment}` : fix,
    identity: isCycle ? route.map(nameOf).toSorted().join() : (edge?.package ?? nameOf(to ?? rule)),
    related: others.filter((file) => file !== from && project.tree.files.has(file)).map((file) => ({ file, line: 1 })),
    evidence: [`dependency-cruiser reported it, running ${config}.`],
  };
}

/** dependency-cruiser reports a cycle once for each import in it; one is enough. */
export function depcruiseDrafts(violations: readonly Violation[], project: Project): Draft[] {
  const keyOf = ({ rule, from, to, route, isCycle }: Violation): string =>
    [rule, ...(isCycle ? route.toSorted() : [from, to])].join('\0');
  const distinct = new Map(violations.toReversed().map((violation) => [keyOf(violation), violation]));
  return [...distinct.values()].map((violation) => toDraft(violation, project));
}

/** The broken rules as ours, so that they keep their own severity unless the settings change it. */
export function depcruiseRules(violations: readonly Violation[]): Rule[] {
  return [...new Map(violations.map((violation) => [violation.rule, violation])).values()].map(
    ({ rule, severity, comment, config }) => ({
      id: `depcruise/${rule}`,
      severity,
      summary: `A rule of ${config}.`,
      reason: comment ?? 'It gives no reason.',
    }),
  );
}
