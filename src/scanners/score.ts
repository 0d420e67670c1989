import { append, compareText, groupBy } from '../model/collections.ts';
import { categoryOf, totalDebt } from '../model/debt.ts';
import type { CodePart } from '../model/facts.ts';
import type { AcceptedFinding, Finding, Place } from '../model/finding.ts';
import { FORMULA_VERSION, scoreOf, type NamedScore, type ProjectScore, type Score } from '../model/score.ts';
import { readCodeowners } from '../workspace/codeowners.ts';
import { globMatcher } from '../workspace/globs.ts';
import type { Module, Project } from '../workspace/project.ts';
import { roleByPath } from '../workspace/roles.ts';

export interface Scorer {
  /** The files that a score can speak of: source code, and whatever else has a finding. */
  files: string[];
  /** Scores any set of files by their own debt and their own size. */
  score(files: readonly string[]): Score & { shapes: number };
}

type Lines = [first: number, last: number];

/** A finding on a class takes the whole class out of the size, and one in a method only that method. */
function blemishedLines(parts: readonly CodePart[], { line, endLine = line }: Place): Lines {
  const innermost = parts.findLast((part) => part.line <= line && line <= part.endLine);
  return [innermost?.line ?? line, Math.max(innermost?.endLine ?? line, endLine)];
}

/** Code that is dead, serves only tests or has a finding is no part of the size, so deleting or shrinking it costs nothing. */
function soundShapes(project: Project, { file, size, declarations }: Module, places: readonly Place[]): number[] {
  if (!project.isShipped(file)) return [];
  const dead = declarations.filter(({ name }) => !project.isShipped(file, name));
  const unsound = new Uint8Array((size.parts.at(-1)?.line ?? 0) + 1);
  const exclude = ([first, last]: Lines): unknown => unsound.fill(1, first, last + 1);
  for (const { line, endLine } of dead) exclude([line, endLine]);
  for (const place of places) exclude(blemishedLines(size.parts, place));
  return size.parts.filter(({ line }) => !unsound[line]).flatMap(({ shapes }) => shapes);
}

/** Every copy of a clone is part of the finding. Other rules' related places are sound code that explains it. */
export function placesOf(finding: Pick<Finding, keyof Place | 'rule' | 'related'>): Place[] {
  return categoryOf(finding.rule) === 'duplicates' ? [finding, ...(finding.related ?? [])] : [finding];
}

export function createScorer(project: Project, findings: readonly Finding[]): Scorer {
  const findingsIn = groupBy(findings, ({ file }) => file);
  const placesIn = groupBy(findings.flatMap(placesOf), ({ file }) => file);
  const isIgnored = globMatcher(project.settings.ignore);
  const sources = [...project.modules.values()].filter(({ file, role }) => role === 'source' && !isIgnored(file));
  const shapesIn = new Map(
    sources.map((module) => [module.file, soundShapes(project, module, placesIn.get(module.file) ?? [])]),
  );
  return {
    files: [...new Set([...shapesIn.keys(), ...findingsIn.keys()])],
    score(files) {
      const shapes = new Set(files.flatMap((file) => shapesIn.get(file) ?? [])).size;
      const debt = totalDebt(files.flatMap((file) => findingsIn.get(file) ?? []));
      return { ...scoreOf(debt, shapes), shapes };
    },
  };
}

export function workspaceOf(project: Project, file: string): string | undefined {
  const found = project.packageOf(file);
  return found && (found.dir || '.');
}

function ranked<Members>(groups: Map<string, Members>, score: (members: Members) => Score): NamedScore[] {
  const scores = [...groups].map(([name, members]) => {
    const { value, grade, debt } = score(members);
    return { name, value, grade, debt };
  });
  return scores.sort((a, b) => b.debt - a.debt || compareText(a.name, b.name));
}

const isMarkedGenerated = ({ file, role }: Module): boolean => role === 'generated' && roleByPath(file) === 'source';

/** Give it active and accepted findings together: silencing a finding leaves its debt. */
export async function scoreProject(
  project: Project,
  findings: readonly (Finding | AcceptedFinding)[],
): Promise<ProjectScore> {
  const ownersOf = await readCodeowners(project.tree);
  const { files, score } = createScorer(project, findings);
  const whole = score(files);
  const by = (namesOf: (file: string) => (string | undefined)[]): NamedScore[] => {
    const groups = new Map<string, string[]>();
    for (const file of files) for (const name of namesOf(file)) if (name) append(groups, name, file);
    return ranked(groups, score);
  };
  return {
    ...whole,
    acceptedDebt: totalDebt(findings.filter((finding) => 'acceptedBy' in finding && finding.acceptedBy !== 'base')),
    markedGenerated: [...project.modules.values()].filter(isMarkedGenerated).length,
    formula: FORMULA_VERSION,
    categories: ranked(
      groupBy(findings, ({ rule }) => categoryOf(rule)),
      (members) => scoreOf(totalDebt(members), whole.shapes),
    ),
    domains: by((file) => [project.domainOf(file)]),
    layers: by((file) => [project.layerOf(file)]),
    workspaces: by((file) => [workspaceOf(project, file)]),
    owners: by(ownersOf),
  };
}
