import { globMatcher } from '../../workspace/globs.ts';
import { exportsOf } from '../../workspace/imports/resolver.ts';
import { dependencyNames, stringsIn } from '../../workspace/packages.ts';
import { isCode, isWithin, joinPath, withoutCodeExtension } from '../../workspace/paths.ts';
import type { Package } from '../../workspace/project.ts';
import type { Leads } from '../knip/leads.ts';
import type { Groundwork, Structure } from '../structure.ts';

/** Paths within a package that a host, a framework or a database tool loads by their place alone. */
const LOADED_BY_PLACE = [
  /^(api|functions|netlify|supabase|convex|amplify|bin)\//,
  /(^|\/)(public|static|assets|www|wwwroot)\/.*\.m?js$/,
  /^(src\/)?(index|main|cli|server|app|App|worker|sw|service-?worker|middleware|proxy|instrumentation|preload|setupProxy|mod)\.\w+$/,
  /(^|\/)(schemas?|prisma|drizzle)[/.]|[.-](schema|entity)\.\w+$/,
];

/** With these, code is used without being imported. */
const AUTO_IMPORTERS =
  /^(nuxt|nitro(pack)?|wxt|unplugin-auto-import|unplugin-vue-components|ember-cli|sails|egg|@adonisjs\/core|@strapi\/strapi)$/;
const AUTO_IMPORTED =
  /(^|\/)(components|composables|utils|stores?|hooks|helpers|services|controllers|models|routes|middlewares?|plugins|policies|server|shared|config)\//;
const AUTO_LOADERS =
  /autoload|^vite-plugin-pages$|^unplugin-vue-router$|^expo-router$|^@oclif\/|^@sapphire\/framework$|^vike$/;
const AUTO_LOADED = /(^|\/)(routes|plugins|pages|app|commands|listeners|hooks)\//;

/** Exports that only a host calls. */
const HOST_EXPORT = /^(handler|GET|POST|PUT|PATCH|DELETE|onRequest\w*|activate)$/;

/** Whether others install this package, so that what it ships may be used where we cannot see. */
export function isLibrary({ manifest }: Package): boolean {
  return (
    !manifest.private &&
    Boolean(manifest.name) &&
    ['exports', 'files', 'types', 'module'].some((key) => key in manifest)
  );
}

function declaredEntries(owner: Package, files: string[], { layout }: Groundwork): string[] {
  const { dir, manifest } = owner;
  const fields = ['main', 'module', 'source', 'types', 'typings', 'browser', 'bin', 'publishConfig'].map(
    (key) => manifest[key],
  );
  const targets = stringsIn([fields, exportsOf(owner)]).map((target) => joinPath(dir, target));
  const wildcards = targets
    .filter((target) => target.includes('*'))
    .flatMap((target) => [withoutCodeExtension(target), ...layout.sources.unbuilt(target)]);
  // In `exports` a `*` crosses folders.
  const patterns = wildcards.filter((each) => each.includes('*')).map((each) => each.split('*'));
  const isExported = (file: string): boolean =>
    patterns.some(([start = '', end = '']) => file.startsWith(start) && withoutCodeExtension(file).endsWith(end));
  // With no `exports`, users may import any file that is shipped as it stands.
  const shipped = isLibrary(owner) && !('exports' in manifest) ? stringsIn(manifest['files']) : [];
  const isShipped = globMatcher(shipped);
  return [
    ...targets.flatMap(layout.sources.sourcesOf),
    ...files.filter((file) => isExported(file) || isShipped(file.slice(dir ? dir.length + 1 : 0))),
  ];
}

function entriesByPlace(owner: Package, files: string[]): string[] {
  const dependencies = dependencyNames(owner.manifest);
  const places = [
    ...LOADED_BY_PLACE,
    ...(dependencies.some((name) => AUTO_IMPORTERS.test(name)) ? [AUTO_IMPORTED] : []),
    ...(dependencies.some((name) => AUTO_LOADERS.test(name)) ? [AUTO_LOADED] : []),
  ];
  return files.filter((file) => places.some((place) => place.test(file.slice(owner.dir ? owner.dir.length + 1 : 0))));
}

export interface Entries {
  /** Declared by a package, a framework or the settings: all that they export is in use. */
  declared: Set<string>;
  /** Not ours to judge, or run by hand or by place. They keep what they use alive. */
  kept: Set<string>;
  tests: Set<string>;
}

/** The files that are alive whatever imports them. */
export function findEntries(structure: Structure, groundwork: Groundwork, leads: Leads): Entries {
  const { tree, settings, facts } = groundwork;
  const code = [...tree.files.keys()].filter(isCode);
  const isTest = (file: string): boolean => structure.roleOf(file) === 'test' || structure.roleOf(file) === 'fixture';
  const declared = new Set(
    [...leads.entries, ...code.filter(globMatcher(settings.entries))].filter((file) => !isTest(file)),
  );
  const kept = new Set<string>();
  for (const owner of structure.packages) {
    const own = code.filter(
      (file) => isWithin(file, owner.dir) && structure.packageOf(file) === owner && !isTest(file),
    );
    for (const file of declaredEntries(owner, own, groundwork)) if (!isTest(file)) declared.add(file);
    for (const file of entriesByPlace(owner, own)) kept.add(file);
  }

  const reportable = new Set(leads.reportable);
  const isIgnored = globMatcher(settings.ignore);
  function isKept(file: string): boolean {
    const { role, code: found, links } = facts.get(file)!;
    if (role !== 'source' && role !== 'script') return true;
    if (!reportable.has(file) || isIgnored(file) || tree.files.get(file)!.executable) return true;
    if (!found || !links) return false;
    if (found.ambient || found.program) return true;
    if (role === 'script' && (found.runsCode || links.exports.length === 0)) return true;
    return structure.graph.edgesTo(file).length === 0 && links.exports.some(({ name }) => HOST_EXPORT.test(name));
  }
  for (const file of code) if (!isTest(file) && isKept(file)) kept.add(file);
  return { declared, kept, tests: new Set(code.filter(isTest)) };
}
