import { isBuiltin } from 'node:module';
import { groupBy } from '../../model/collections.ts';
import { count } from '../../model/words.ts';
import { declaredRange, dependencyNames, typesPackageOf } from '../../workspace/packages.ts';
import { folderOf, foldersUp, isWithin, joinPath } from '../../workspace/paths.ts';
import type { Edge, Project } from '../../workspace/project.ts';
import type { Rule } from '../rule.ts';

/** A runtime or a framework supplies these. */
const SUPPLIED =
  /^(node_modules|vscode|electron|bun|k6|meteor|atom|pnpapi|server-only|client-only|uno\.css|@(std|theme|theme-original|site|generated|docusaurus|ember|glimmer|jest)\/.*)$/;

function isUnlisted(
  project: Project,
  { from, to, package: name, kind, typeOnly, optional }: Edge,
  declaredModules: ReadonlySet<string>,
): boolean {
  if (
    !name ||
    to ||
    optional ||
    kind === 'mention' ||
    isBuiltin(name) ||
    SUPPLIED.test(name) ||
    declaredModules.has(name)
  )
    return false;
  const role = project.roleOf(from);
  // A lazy import of an unlisted package is how optional integrations are written.
  if (kind === 'lazy' || (role !== 'source' && role !== 'test') || !project.isLive(from)) return false;
  const folders = foldersUp(folderOf(from));
  if (
    folders.some((folder) =>
      ['deno.json', 'deno.jsonc', 'import_map.json'].some((each) => project.tree.files.has(joinPath(folder, each))),
    )
  )
    return false;
  const above = project.packages.filter(({ dir }) => isWithin(from, dir));
  const isListed = above.some(
    ({ manifest }) =>
      manifest.name === name ||
      declaredRange(manifest, name) ||
      (typeOnly && declaredRange(manifest, typesPackageOf(name))),
  );
  return !isListed && above.some(({ manifest }) => manifest.name || dependencyNames(manifest).length > 0);
}

export const unlisted: Rule<string> = {
  id: 'imports/unlisted',
  severity: 'warning',
  summary: 'An import of a package that no package.json lists.',
  reason:
    'It works only while another package happens to bring it along, and agents invent package names. A package listed in any package.json above the file counts as listed. Lazy and optional imports, and modules that the repository declares itself, are exempt.',
  example: {
    invalid: "import ms from 'ms'; // not in package.json",
    valid: "import { setTimeout } from 'node:timers/promises';",
  },
  roles: ['source', 'declaration'],
  visit: ({ note }) => ({
    TSModuleDeclaration: ({ id }) => void (id.type === 'Literal' && note(id.value)),
  }),
  conclude({ project, notes, report }) {
    const declaredModules = new Set([...notes.values()].flat());
    const edges = [...project.modules.keys()]
      .flatMap((file) => project.graph.edgesFrom(file))
      .filter((edge) => isUnlisted(project, edge, declaredModules));
    const manifestOf = ({ from }: Edge): string => joinPath(project.packageOf(from)!.dir, 'package.json');
    for (const [first, ...others] of groupBy(edges, (edge) => `${manifestOf(edge)} ${edge.package}`).values()) {
      const { from, line, column, package: name } = first!;
      const field = [first!, ...others].every((edge) => edge.typeOnly || project.roleOf(edge.from) === 'test')
        ? 'devDependencies'
        : 'dependencies';
      report({
        file: from,
        line,
        column,
        symbol: name,
        message: `${name} is imported${others.length > 0 ? ` here and in ${count(others.length, 'other place')}` : ''}, but ${manifestOf(first!)} does not list it.`,
        fix: `Check that ${name} is the package you mean, then add it to ${field} in ${manifestOf(first!)}.`,
        related: others.map((edge) => ({ file: edge.from, line: edge.line })),
      });
    }
  },
};
