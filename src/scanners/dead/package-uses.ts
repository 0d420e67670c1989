import { escapeRegExp } from '../../model/words.ts';
import { CODE_FILE_NAME, onlyListsFiles } from '../../workspace/facts/text-mentions.ts';
import { asRecord } from '../../workspace/packages.ts';
import { isCode, nameOf } from '../../workspace/paths.ts';
import { readTexts } from '../../workspace/tree.ts';
import type { Groundwork } from '../structure.ts';

/** Fields of package.json that list or describe packages without using them. */
const LISTING_FIELDS =
  /ependencies|^(name|description|keywords|overrides|resolutions|pnpm|catalogs?|allowScripts|repository|homepage|bugs|author)$/;
const LISTS_PACKAGES =
  /(^|\/)(\.?renovate|dependabot|pnpm-workspace|\.?ncurc|licenses?)[^/]*$|(^|\/)(locales?|i18n|lang)\//i;
/** A comment line is prose, unless it tells a tool or a person what to load or run. */
const COMMENT_LINE = /^[ \t]*(#|\/\/) (?!.*(node_modules|\b(npx|bunx|exec|run)\b|@type\b)).*/gm;
/** Data rather than settings. */
const MAX_SETTINGS_LENGTH = 100_000;

/** Tools let their plugins be named without the common part: `eslint-plugin-react` is `react`. */
export function shortNamesOf(name: string, siblings: readonly string[]): string[] {
  const afterHost = siblings.filter((host) => name.startsWith(`${host}-`)).map((host) => name.slice(host.length + 1));
  const [, scope = '', rest = ''] = /^(@[^/]+\/)?(.*)$/.exec(name)!;
  const short =
    /(?:^|-)(?:plugin|config|preset|environment|reporter|formatter|runner|resolver|coverage|adapter|transformer|theme)(?:-(.*))?$|^(?:karma|grunt|gulp|postcss|remark|rehype)-(.*?)(?:-launcher|-reporter)?$|^(.*)-loader$/.exec(
      rest,
    );
  const word = short?.slice(1).find(Boolean);
  if (!short) return afterHost;
  return word ? [word, scope + word, word.replace(/^lint-/, '')] : [scope.slice(0, -1)].filter(Boolean);
}

/** `@biomejs/biome` is run as `biome`, `@commitlint/cli` as `commitlint`, and `dotenv-cli` as `dotenv`. */
export function likelyCommandsOf(name: string): string[] {
  const [, scope, rest = ''] = /^(?:@([^/]+)\/)?(.*)$/.exec(name)!;
  if (rest.endsWith('-cli')) return [rest.slice(0, -'-cli'.length)];
  if (scope && rest === 'cli') return [scope, scope.replace(/(js|s)$/, '')];
  return scope?.startsWith(rest) ? [rest] : [];
}

export interface PackageUses {
  /** Scripts, workflows and tool configs hold this word. */
  inSettings(word: string): boolean;
  /** Source code holds this package's name as a string, or a path into it. */
  inStrings(name: string): boolean;
}

/** Searches the tracked files for uses of packages that are no imports. Prose and lockfiles do not count. */
export async function readPackageUses({ tree, facts, layout }: Groundwork): Promise<PackageUses> {
  const isSettings = (file: string): boolean => {
    const { role } = facts.get(file)!;
    if (nameOf(file) === 'package.json' || onlyListsFiles(file) || LISTS_PACKAGES.test(file)) return false;
    return (
      role === 'config' ||
      role === 'script' ||
      role === 'other' ||
      file.endsWith('.mdx') ||
      /\.(vue|svelte|astro)$/.test(file)
    );
  };
  const texts = [...(await readTexts(tree, [...facts.keys()].filter(isSettings))).values()].filter(
    ({ length }) => length < MAX_SETTINGS_LENGTH,
  );
  const manifests = layout.packages.all.map(({ manifest }) =>
    JSON.stringify(Object.entries(asRecord(manifest)).filter(([field]) => !LISTING_FIELDS.test(field))),
  );
  const settings = [...texts, ...manifests].join('\n').replace(COMMENT_LINE, '');
  const words = new Set(
    [...facts].flatMap(([file, { code }]) => (isCode(file) && code ? code.packageWords.split(' ') : [])),
  );
  return {
    inSettings: (word) =>
      settings.includes(word) &&
      new RegExp(`(?<![\\w@-])${escapeRegExp(word)}(?![\\w-]|${CODE_FILE_NAME.source}\\b(?<!\\.js))`).test(settings),
    inStrings: (name) => words.has(name),
  };
}
