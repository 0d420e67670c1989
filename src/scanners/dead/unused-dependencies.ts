import { groupBy } from '../../model/collections.ts';
import type { Diagnostic, Draft } from '../../model/finding.ts';
import { listOf } from '../../model/words.ts';
import {
  asRecord,
  declaredRange,
  dependencyNames,
  packageNameOf,
  stringsIn,
  typesPackageOf,
} from '../../workspace/packages.ts';
import { folderOf, isWithin } from '../../workspace/paths.ts';
import type { Edge, Package } from '../../workspace/project.ts';
import { isMaintained } from '../../workspace/roles.ts';
import { readText } from '../../workspace/tree.ts';
import type { Outcome } from '../conclude.ts';
import type { Leads } from '../knip/leads.ts';
import type { Groundwork, Structure } from '../structure.ts';
import { readPackageFacts } from './package-facts.ts';
import { readPackageUses, likelyCommandsOf, shortNamesOf, type PackageUses } from './package-uses.ts';

/** Compilers, bundlers and frameworks load these when they find them installed. */
const LOADED_WHEN_PRESENT =
  /^(typescript|tslib|ts-node|tsx|jiti|esbuild|sharp|sass(-embedded)?|less|stylus|pug|terser|lightningcss|postcss|autoprefixer|core-js|regenerator-runtime|react|react-dom|react-native(-.*)?|expo(-.*)?|bufferutil|utf-8-validate|encoding|fsevents|node-gyp|node-addon-api|nan|husky|prettier|eslint|@babel\/(core|runtime.*)|@swc\/.*|@(capacitor|react-native[\w-]*|expo|iconify-json|oclif)\/.*|@vitest\/(ui|coverage-.*|browser.*)|@nestjs\/(platform-.*|schematics)|@types\/(node|bun|deno|jest|mocha|jasmine|chrome|web|react|react-dom|dom-.*|w3c-.*|wicg-.*|google.*|webpack-env)|(bun-types)|(prettier-plugin|cordova-plugin|gulp|grunt|karma|hexo)-.*|.*-(darwin|linux|win32)-.*)$/;

/** Often required by another package as a peer. Used only when we cannot read who requires what. */
const COMMON_PEER =
  /^(rxjs|reflect-metadata|class-(validator|transformer)|graphql|pg|mysql2?|(better-)?sqlite3|mongodb|ioredis|redis|express|fastify|vue|svelte|vite|webpack(-cli)?|zod|date-fns|dayjs|moment|luxon|three|chart\.js|leaflet|immer|prop-types|styled-components|framer-motion|passport|jquery|zone\.js|tailwindcss|canvas|ws|@(emotion|popperjs|opentelemetry|testing-library|angular|types)\/.*|.*(plugin|parser|loader|preset|adapter).*)$/;

/** Commands whose package goes by another name, and that are too common to cast doubt on the rest. */
const WELL_KNOWN_COMMAND = /^(tsc|node|npm|npx|pnpm|yarn|bunx?|deno|docker.*|git|gh|make|python3?|cargo|go|curl|jq)$/;

const wordsOf = (name: string): string[] =>
  name.split(/[@/._-]+/).filter((word) => word.length > 2 && !/^(core|node|cli|types)$/.test(word));

function importedPackages(
  { modules, graph }: Structure,
  { facts, layout }: Groundwork,
  { dir, manifest }: Package,
): Set<string> {
  const names = new Set(stringsIn(manifest['imports']).map(packageNameOf));
  const add = ({ package: name, specifier }: Edge): unknown =>
    names.add(name).add(packageNameOf(specifier.replace(/^(npm|node):/, '')));
  // A bundle takes in files from other workspaces, and then needs their packages.
  const built = new Set([...modules.keys()].filter((file) => isWithin(file, dir)));
  for (const file of built) {
    for (const edge of graph.edgesFrom(file)) {
      add(edge);
      if (edge.to && !edge.typeOnly && (!edge.package || !(edge.package in asRecord(manifest['dependencies']))))
        built.add(edge.to);
    }
  }
  // Another workspace that does not list a package gets it from here, by hoisting.
  for (const file of modules.keys()) {
    const owners = built.has(file) ? undefined : layout.packages.above(folderOf(file));
    if (!owners || !isMaintained(modules.get(file)!.role)) continue;
    for (const edge of graph.edgesFrom(file))
      if (edge.package && !owners.some((each) => declaredRange(each.manifest, edge.package!))) add(edge);
  }
  for (const [file, { specifiers = [] }] of facts)
    if (isWithin(file, dir)) for (const each of specifiers) names.add(packageNameOf(each));
  for (const { options } of layout.tsconfigs.all)
    for (const each of stringsIn([options['types'], options['jsxImportSource']])) names.add(packageNameOf(each));
  return new Set([...names].flatMap((name) => (name ? [name, typesPackageOf(name)] : [])));
}

/** size-limit and the like load each of their presets and plugins that package.json lists. */
function isFoundByItsTool(name: string, uses: PackageUses): boolean {
  const tool = /^@?([\w-]+?)[/-](preset|plugin|addon)-/.exec(name)?.[1];
  return (
    tool !== undefined && !/^(eslint|babel|rollup|vite|vitejs|webpack|esbuild)$/.test(tool) && uses.inSettings(tool)
  );
}

interface Inquiry {
  structure: Structure;
  groundwork: Groundwork;
  leads: Leads;
  uses(): Promise<PackageUses>;
}

/** Sorts one package's leads into unused ones and those that we cannot judge without knowing more of the packages. */
async function judge(
  owner: Package,
  leads: string[],
  inquiry: Inquiry,
): Promise<{ unused: string[]; doubtful: string[] }> {
  const { structure, groundwork } = inquiry;
  const imported = importedPackages(structure, groundwork, owner);
  const declared = dependencyNames(owner.manifest);
  const isPeer = (name: string): boolean => name in asRecord(owner.manifest['peerDependencies']);
  const isBundled = (name: string): boolean =>
    stringsIn([owner.manifest['bundleDependencies'], owner.manifest['bundledDependencies']]).includes(name);
  // Types follow their package, or else may declare globals.
  const open = leads.filter(
    (name) =>
      !imported.has(name) &&
      !LOADED_WHEN_PRESENT.test(name) &&
      !isPeer(name) &&
      !isBundled(name) &&
      !name.startsWith('@types/'),
  );
  if (open.length === 0) return { unused: [], doubtful: [] };

  const uses = await inquiry.uses();
  const unnamed = open.filter(
    (name) =>
      !uses.inStrings(name) &&
      ![name, ...shortNamesOf(name, declared)].some(uses.inSettings) &&
      !isFoundByItsTool(name, uses),
  );
  if (unnamed.length === 0) return { unused: [], doubtful: [] };

  const known = await readPackageFacts(groundwork.tree, owner.dir);
  const peers = new Set([...known.lockedPeers, ...declared.flatMap((name) => known.of(name)?.peers ?? [])]);
  const workspacePeers = new Set(
    structure.packages.flatMap(({ manifest }) => Object.keys(asRecord(manifest['peerDependencies']))),
  );
  const commandsOf = (name: string): string[] => known.of(name)?.commands ?? likelyCommandsOf(name);
  const candidates = unnamed.filter(
    (name) => !peers.has(name) && !workspacePeers.has(name) && !commandsOf(name).some(uses.inSettings),
  );
  const unread = declared.filter(
    (name) => !known.of(name) && !candidates.includes(name) && !name.startsWith('@types/'),
  );
  const strayCommands = inquiry.leads.unknownCommands.filter(
    (command) =>
      !WELL_KNOWN_COMMAND.test(command) &&
      !declared.some((name) => !candidates.includes(name) && wordsOf(name).some((word) => word.startsWith(command))),
  );

  function isInDoubt(name: string): boolean {
    const isRelative = unread.some((other) => wordsOf(other).some((word) => wordsOf(name).includes(word)));
    if (unread.length > 0 && (COMMON_PEER.test(name) || isRelative)) return true;
    if (known.of(name)?.commands) return false;
    return strayCommands.some(
      (command) => name in asRecord(owner.manifest['devDependencies']) || name.includes(command),
    );
  }
  const doubtful = candidates.filter(isInDoubt);
  const unused = candidates.filter((name) => !doubtful.includes(name));
  const orphanedTypes = leads.filter((name) => unused.some((each) => typesPackageOf(each) === name));
  return { unused: [...unused, ...orphanedTypes], doubtful };
}

function toDraft(file: string, text: string, { manifest }: Package, name: string): Draft {
  const field = name in asRecord(manifest['dependencies']) ? 'dependencies' : 'devDependencies';
  const offset = text.indexOf(`"${name}"`, text.indexOf(`"${field}"`));
  const before = text.slice(0, offset).split('\n');
  return {
    rule: 'dead/dependency',
    file,
    line: before.length,
    column: before.at(-1)!.length + 1,
    symbol: name,
    message: `${name} is listed in ${field} but never used.`,
    fix: `Remove ${name} from ${file} with your package manager, so that the lockfile follows.`,
    evidence: [
      'No file imports it.',
      'No script, workflow, config or string names it or its commands.',
      'No other package is known to ask for it as a peer.',
    ],
    remedy: { kind: 'remove-dependency', field },
  };
}

export async function deadDependencies(structure: Structure, groundwork: Groundwork, leads: Leads): Promise<Outcome> {
  const drafts: Draft[] = [];
  const diagnostics: Diagnostic[] = [];
  let uses: Promise<PackageUses> | undefined;
  const inquiry = { structure, groundwork, leads, uses: () => (uses ??= readPackageUses(groundwork)) };
  for (const [file, listed] of groupBy(leads.dependencies, ({ manifest }) => manifest)) {
    const owner = structure.packages.find(({ dir }) => dir === folderOf(file));
    // A package with no code of its own exists to pull others in.
    const hasCode =
      owner &&
      [...structure.modules.keys()].some((each) => isWithin(each, owner.dir) && structure.roleOf(each) === 'source');
    if (!owner || !hasCode) continue;
    const { unused, doubtful } = await judge(owner, [...new Set(listed.map(({ name }) => name))].sort(), inquiry);
    const text = unused.length > 0 ? (await readText(groundwork.tree, file))! : '';
    drafts.push(...unused.map((name) => toDraft(file, text, owner, name)));
    if (doubtful.length > 0) {
      diagnostics.push({
        file,
        message: `Withheld: ${listOf(doubtful)} may be unused, or a peer or command of another package. Install the dependencies to settle it.`,
      });
    }
  }
  return { drafts, diagnostics };
}
