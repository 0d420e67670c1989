import { append } from '../../model/collections.ts';
import { declaredRange, packageNameOf, stringsIn, typesPackageOf } from '../../workspace/packages.ts';
import { folderOf, isWithin } from '../../workspace/paths.ts';
import type { Edge, Package } from '../../workspace/project.ts';
import { isMaintained } from '../../workspace/roles.ts';
import type { Groundwork, Structure } from '../structure.ts';

/** The imports that a package's dependencies may have to serve. */
function edgesServedBy({ dir, manifest }: Package, { modules, graph }: Structure, { layout }: Groundwork): Edge[] {
  // A bundle takes in files from other workspaces, and then needs their packages.
  const built = new Set([...modules.keys()].filter((file) => isWithin(file, dir)));
  for (const file of built) {
    for (const { to, typeOnly, package: name } of graph.edgesFrom(file)) {
      if (to && !typeOnly && !(name && declaredRange({ dependencies: manifest['dependencies'] }, name))) built.add(to);
    }
  }
  // Another workspace that does not list a package gets it from here, by hoisting.
  const isHoisted = ({ from, package: name }: Edge): boolean =>
    name !== undefined && !layout.packages.above(folderOf(from)).some((owner) => declaredRange(owner.manifest, name));
  return [...modules.values()].flatMap(({ file, role }) => {
    if (built.has(file)) return graph.edgesFrom(file);
    return isMaintained(role) ? graph.edgesFrom(file).filter(isHoisted) : [];
  });
}

/** The files that import each package, for one package.json. What the compiler or the manifest imports has ''. */
export function importersOf(owner: Package, structure: Structure, groundwork: Groundwork): Map<string, string[]> {
  const importers = new Map<string, string[]>();
  function add(specifier: string | undefined, file: string): void {
    const name = specifier && packageNameOf(specifier.replace(/^(npm|node):/, ''));
    if (name) for (const each of [name, typesPackageOf(name)]) append(importers, each, file);
  }
  for (const { from, specifier, package: name } of edgesServedBy(owner, structure, groundwork))
    add(name ?? specifier, from);
  for (const [file, { specifiers = [] }] of groundwork.facts) {
    if (isWithin(file, owner.dir)) for (const specifier of specifiers) add(specifier, file);
  }
  const injected = groundwork.layout.tsconfigs.all.map(({ options }) => [options['types'], options['jsxImportSource']]);
  for (const specifier of stringsIn([owner.manifest['imports'], injected])) add(specifier, '');
  return importers;
}
