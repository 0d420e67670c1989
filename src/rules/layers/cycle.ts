import { compareText, memoize, sum } from '../../model/collections.ts';
import type { Draft } from '../../model/finding.ts';
import { loopGroups, shortestPath } from '../../model/loops.ts';
import { listOf } from '../../model/words.ts';
import { loadsAtOnce } from '../../workspace/imports/edges.ts';
import { folderOf } from '../../workspace/paths.ts';
import type { Edge, Project } from '../../workspace/project.ts';
import { isMaintained } from '../../workspace/roles.ts';
import type { Rule } from '../rule.ts';
import { governedEdges, isType, usesOf } from './uses.ts';

type Link = Edge & { to: string };

/** In a larger group, only so many starts and cuts are tried, which keeps the work linear. */
const MAX_TRIES = 40;
const MAX_SHOWN = 8;

/** The imports by which each file loads others at run time. Vue components may render one another. */
export function runtimeLinks(project: Project): (file: string) => Link[] {
  const isComponent = (file: string): boolean => /\.(vue|svelte|astro)$/.test(file);
  const passesTypesOnly = (link: Link): boolean =>
    link.kind === 'reexport' &&
    link.names.length > 0 &&
    usesOf(project, link).every(({ origin }) => isType(project, origin));
  return memoize((file: string) => {
    const role = project.roleOf(file);
    if (!isMaintained(role) || role === 'declaration' || role === 'test') return [];
    const links = project.graph
      .edgesFrom(file)
      .filter(loadsAtOnce)
      .filter((link) => !passesTypesOnly(link));
    return links.filter(({ to }) => to !== file && !(isComponent(file) && isComponent(to)));
  });
}

export function cycleGroups(project: Project): string[][] {
  const linksOf = runtimeLinks(project);
  return loopGroups(project.modules.keys(), (file) => linksOf(file).map(({ to }) => to));
}

function adviceFor(project: Project, link: Link, members: ReadonlySet<string>): Pick<Draft, 'fix' | 'remedy'> {
  const uses = usesOf(project, link);
  const names = listOf(uses.flatMap(({ symbol }) => symbol ?? [])) || 'what it needs';
  const { specifier, from, to } = link;
  if (
    link.names.length > 0 &&
    (link.names.every(({ typeOnly }) => typeOnly) || uses.every(({ origin }) => isType(project, origin)))
  ) {
    return {
      fix: `In ${from}, take ${names} from "${specifier}" with "import type": only types are used.`,
      remedy: { kind: 'import-type', specifier },
    };
  }
  const origins = [...new Set(uses.map(({ origin }) => origin.file))];
  const leadsBack = (file: string): boolean =>
    members.has(file) && file !== to && project.graph.edgesFrom(file).some((edge) => edge.to === from);
  if (
    link.kind === 'static' &&
    uses.every(({ origin }) => origin.route.length > 0) &&
    origins.every((file) => project.mayImport(from, file) && !leadsBack(file))
  ) {
    return {
      fix: `In ${from}, import ${names} from ${listOf(origins, 3)} instead of the barrel ${to}.`,
      remedy: { kind: 'bypass-barrel', specifier },
    };
  }
  return {
    fix: `Cut the import of ${to} in ${from}: move ${names} to a new file in ${folderOf(to) || '.'}/ that imports neither, or pass it in as an argument.`,
  };
}

/** The finding for a loop that starts with `link`, within its group of files. */
export function describeCycle(
  project: Project,
  link: Link,
  loop: readonly string[],
  group: readonly string[],
): Omit<Draft, 'rule'> {
  const members = new Set(group);
  const start = loop.indexOf(link.from);
  const ring = [...loop.slice(start), ...loop.slice(0, start), link.from];
  const shown =
    ring.length > MAX_SHOWN
      ? [...ring.slice(0, MAX_SHOWN - 2), `… ${ring.length - MAX_SHOWN + 1} more`, link.from]
      : ring;
  const linksOf = runtimeLinks(project);
  const others = [...new Set([...ring, ...group.toSorted(compareText)])].filter((file) => file !== link.from);
  return {
    file: link.from,
    line: link.line,
    column: link.column,
    identity: 'cycle',
    message: `${group.length} files import one another at run time. ${group.length > loop.length ? 'One short loop' : 'The loop'}: ${shown.join(' → ')}.`,
    related: others.map((file) => ({ file, line: linksOf(file).find(({ to }) => members.has(to))?.line ?? 1 })),
    scale: group.length - 1,
    ...adviceFor(project, link, members),
  };
}

function judgeGroup(project: Project, group: string[], linksOf: (file: string) => Link[]): Omit<Draft, 'rule'> {
  const members = new Set(group);
  const next = memoize((file: string) =>
    linksOf(file)
      .map(({ to }) => to)
      .filter((to) => members.has(to)),
  );
  const starts = group.toSorted((a, b) => next(b).length - next(a).length || compareText(a, b)).slice(0, MAX_TRIES);
  const pairs = group.filter((file) => next(file).some((other) => next(other).includes(file))).sort(compareText);
  const loops = (pairs.length > 0 ? pairs.slice(0, MAX_TRIES) : starts).map((file) => shortestPath(file, file, next)!);
  const shortest = Math.min(...loops.map(({ length }) => length));
  const cuts = loops
    .filter(({ length }) => length === shortest)
    .flatMap((loop) =>
      loop.slice(0, MAX_TRIES).map((file, index) => ({
        loop,
        link: linksOf(file).find(({ to }) => to === loop[(index + 1) % loop.length])!,
      })),
    )
    .slice(0, MAX_TRIES);
  // Best is the cut that leaves the fewest files in loops, then one that can be made automatically, then a thin one.
  const ranked = cuts.map(({ loop, link }) => {
    const left = loopGroups(group, (file) =>
      file === link.from ? next(file).filter((to) => to !== link.to) : next(file),
    );
    const effort =
      link.kind === 'reexport' ? 1000 : link.names.length + (project.mayImport(link.from, link.to) ? 100 : 0);
    return {
      loop,
      link,
      left: sum(left.map(({ length }) => length)),
      effort: adviceFor(project, link, members).remedy ? 0 : effort,
    };
  });
  const [best] = ranked.sort((a, b) => a.left - b.left || a.effort - b.effort || compareText(a.link.from, b.link.from));
  return describeCycle(project, best!.link, best!.loop, group);
}

/** A file that takes a name from itself. Taking its own namespace is an idiom, and a variant imports its base. */
export function selfImports(project: Project): Omit<Draft, 'rule'>[] {
  return governedEdges(project, () => true)
    .filter((edge) => edge.to === edge.from && loadsAtOnce(edge) && edge.specifier.startsWith('.'))
    .filter(({ names }) => names.every(({ name, as }) => name !== '*' || as === '*'))
    .filter(
      ({ from, specifier }) =>
        !/\.(vue|svelte|astro)$/.test(from) &&
        project.graph.edgesFrom(from).every((edge) => edge.specifier !== specifier || edge.to === from),
    )
    .map(({ from, specifier, line, column }) => ({
      file: from,
      line,
      column,
      identity: 'self',
      message: `This file imports itself, as "${specifier}".`,
      fix: `Remove that import from ${from} and use the file's own names, or point it at the file that was meant.`,
    }));
}

export const cycle: Rule = {
  id: 'layers/cycle',
  severity: 'error',
  summary: 'Files that import one another at run time.',
  reason:
    'In a cycle, what a file sees depends on which one was loaded first, and none can be read or tested alone. Each group of files is one finding, with its shortest loop and the best import to cut. Type-only imports and lazy `import()` close no cycle, and tests are exempt.',
  example: {
    invalid: "// a.ts\nimport { b } from './b';\n// b.ts\nimport { a } from './a';",
    valid: "// a.ts\nimport { b } from './b';\n// b.ts\nimport type { A } from './a';",
  },
  conclude({ project, report }) {
    const linksOf = runtimeLinks(project);
    for (const group of cycleGroups(project)) report(judgeGroup(project, group, linksOf));
    for (const draft of selfImports(project)) report(draft);
  },
};
