import { groupBy } from '../../model/collections.ts';
import type { Diagnostic, Draft } from '../../model/finding.ts';
import { listOf } from '../../model/words.ts';
import { asRecord, dependencyNames, stringsIn, typesPackageOf } from '../../workspace/packages.ts';
import { folderOf } from '../../workspace/paths.ts';
import type { Package } from '../../workspace/project.ts';
import { readText } from '../../workspace/tree.ts';
import type { Outcome } from '../conclude.ts';
import type { Leads } from '../knip/leads.ts';
import type { Groundwork, Structure } from '../structure.ts';
import { readPackageFacts } from './package-facts.ts';
import { importersOf } from './package-imports.ts';
import { readPackageUses, likelyCommandsOf, shortNamesOf, type PackageUses } from './package-uses.ts';
import { strayTypes } from './stray-types.ts';

/** Compilers, bundlers and frameworks load these when they find them installed. Ours is running right now. */
const LOADED_WHEN_PRESENT =
  /^(entropy-gc|typescript|tslib|source-map-support|ts-node|tsx|jiti|esbuild|sharp|sass(-embedded)?|less|stylus|pug|terser|lightningcss|postcss|autoprefixer|core-js|regenerator-runtime|react|react-dom|react-native(-.*)?|expo(-.*)?|bufferutil|utf-8-validate|encoding|fsevents|node-gyp|node-addon-api|nan|husky|prettier|eslint|@babel\/(core|runtime.*)|@swc\/.*|@(capacitor|react-native[\w-]*|expo|iconify-json|oclif)\/.*|@vitest\/(ui|coverage-.*|browser.*)|@nestjs\/(platform-.*|schematics)|@types\/(node|bun|deno|jest|mocha|jasmine|chrome|web|react|react-dom|dom-.*|w3c-.*|wicg-.*|google.*|webpack-env)|(bun-types)|(prettier-plugin|cordova-plugin|gulp|grunt|karma|hexo)-.*|.*-(darwin|linux|win32)-.*)$/;

/** Often required by another package as a peer. Used only when we cannot read who requires what. */
const COMMON_PEER =
  /^(rxjs|reflect-metadata|class-(validator|transformer)|graphql|pg|mysql2?|(better-)?sqlite3|mongodb|ioredis|redis|express|fastify|vue|svelte|vite|webpack(-cli)?|zod|date-fns|dayjs|moment|luxon|three|chart\.js|leaflet|immer|prop-types|styled-components|framer-motion|passport|jquery|zone\.js|tailwindcss|canvas|ws|@(emotion|popperjs|opentelemetry|testing-library|angular|types)\/.*|.*(plugin|parser|loader|preset|adapter).*)$/;

/** Commands whose package goes by another name, and that are too common to cast doubt on the rest. */
const WELL_KNOWN_COMMAND = /^(tsc|node|npm|npx|pnpm|yarn|bunx?|deno|docker.*|git|gh|make|python3?|cargo|go|curl|jq)$/;

const wordsOf = (name: string): string[] =>
  name.split(/[@/._-]+/).filter((word) => word.length > 2 && !/^(core|node|cli|types)$/.test(word));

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
  const declared = dependencyNames(owner.manifest);
  const isPeer = (name: string): boolean => name in asRecord(owner.manifest['peerDependencies']);
  const isBundled = (name: string): boolean =>
    stringsIn([owner.manifest['bundleDependencies'], owner.manifest['bundledDependencies']]).includes(name);
  // Types follow their package, or else may declare globals.
  const open = leads.filter(
    (name) => !LOADED_WHEN_PRESENT.test(name) && !isPeer(name) && !isBundled(name) && !name.startsWith('@types/'),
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

function toDraft(file: string, text: string, { manifest }: Package, name: string, deadImporters: string[]): Draft {
  const dead = listOf(deadImporters, 3);
  const field = name in asRecord(manifest['dependencies']) ? 'dependencies' : 'devDependencies';
  const offset = text.indexOf(`"${name}"`, text.indexOf(`"${field}"`));
  const before = text.slice(0, offset).split('\n');
  return {
    rule: 'dead/dependency',
    file,
    line: before.length,
    column: before.at(-1)!.length + 1,
    symbol: name,
    message: `${name} is listed in ${field} but ${dead ? `only dead files import it: ${dead}` : 'never used'}.`,
    fix: `${dead ? 'Delete those files, then remove' : 'Remove'} ${name} from ${file} with your package manager, so that the lockfile follows.`,
    evidence: [
      'No live file imports it.',
      'No script, workflow, config or string names it or its commands.',
      'No other package is known to ask for it as a peer.',
    ],
    // While a file still imports it, the package stays.
    remedy: dead ? undefined : { kind: 'remove-dependency', field },
  };
}

/** `goingFiles` are the dead files that may be deleted, and `owners` the packages that may be judged. */
export async function deadDependencies(
  { structure, groundwork, leads }: Omit<Inquiry, 'uses'>,
  owners: ReadonlySet<Package | undefined>,
  goingFiles: ReadonlySet<string>,
): Promise<Outcome> {
  const drafts: Draft[] = [];
  const diagnostics: Diagnostic[] = [];
  let uses: Promise<PackageUses> | undefined;
  const inquiry = { structure, groundwork, leads, uses: () => (uses ??= readPackageUses(groundwork)) };
  for (const [file, listed] of groupBy(leads.dependencies, ({ manifest }) => manifest)) {
    const owner = structure.packages.find(({ dir }) => dir === folderOf(file));
    if (!owner || !owners.has(owner)) continue;
    const importers = importersOf(owner, structure, groundwork);
    const importing = (name: string): string[] => [...new Set(importers.get(name))];
    const unimported = [...new Set(listed.map(({ name }) => name))].filter((name) =>
      importing(name).every((each) => goingFiles.has(each)),
    );
    const { unused, doubtful } = await judge(owner, unimported.sort(), inquiry);
    const types = unimported.filter((name) => name.startsWith('@types/') && !LOADED_WHEN_PRESENT.test(name));
    const stray = await strayTypes(owner, types, groundwork);
    const text = unused.length + stray.length > 0 ? (await readText(groundwork.tree, file))! : '';
    drafts.push(...unused.map((name) => toDraft(file, text, owner, name, importing(name))));
    // They may still declare a global that is in use, so a person removes them.
    drafts.push(...stray.map((name) => ({ ...toDraft(file, text, owner, name, importing(name)), remedy: undefined })));
    if (doubtful.length > 0) {
      diagnostics.push({
        file,
        message: `Withheld: ${listOf(doubtful)} may be unused, or a peer or command of another package. Install the dependencies to settle it.`,
      });
    }
  }
  return { drafts, diagnostics };
}
