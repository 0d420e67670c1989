import type { Mention } from '../../model/facts.ts';

export const CODE_FILE_NAME = /\.\{?([cm]?[jt]s|[jt]sx|vue|svelte|astro)(?![\w-])/;

/** Settings under which a folder or glob picks files to check, format or skip. Being picked does not use a file. */
export const SELECTING_KEY =
  /alias|ignore|exclude|coverage|watch|lint|format|prettier|external|moduleNameMapper|^(paths|content|files|purge|project|outDir|root|rootDir|roots|baseUrl)$/i;

/** Files that list other files without loading them. */
const ONLY_LISTS =
  /ignore$|CODEOWNERS$|(^|\/)\.git(attributes|modules)$|baseline|suppressions|known-violations|\.betterer|(^|\/)\.?entropy[./-]|(^|\/)(layers\.config|\.?knip|\.dependency-cruiser|\.?jscpd|\.?fallow|risk-policy|labeler|\.?codecov)[^/]*$|\.(svg|csv|tsv|sql|po|patch|diff|log|sarif|tsbuildinfo)$/i;

/** Their globs select files, though a file that they name outright may be a plugin or an entry. */
const SELECTS_BY_GLOB =
  /(^|\/)[^/]*([jt]sconfig|lint|prettier|biome|oxfmt|tailwind|editorconfig|lefthook|pre-commit|renovate|turbo|nyc|sonar)[^/]*$|(^|\/)\.(vscode|idea|cursor)\//i;

const VARIABLE = /\$\{\{[^}\n]{0,200}\}\}|\$\{[^}\n]{0,200}\}|\$\([^)\n]{0,200}\)|\$\w+|%\w+%/g;
const WORD = /(?:\{[\w.,-]+\}|\[[\w.]+\]|\([\w-]+\)|<rootDir>|[\p{L}\p{N}_@~*./+-])+/gu;
const QUOTED_WITH_SPACES = /["']([^"'\n]{1,200} [^"'\n]{1,200}\.\w{2,6})["']/g;
const PROSE_VALUE = /^[\s"'-]*(description|details|title|summary|notes?|comment|testStrategy)["']?:/;
const GLOB_AS_KEY = /^\s*["'][^"']*\*[^"']*["']\s*:/;
const NAMES_A_FOLDER = /(dir|directory|folder|functions|plugins|handlers|commands)["']?\s*[:=]/i;
const RUNS_A_FILE = /\b(?:node|tsx|ts-node|bun|nodemon|handler|main)\b["']?[\s:=,]+["']?([\w-]+(?:\.\w+)?)(?![\w/])/g;

export function onlyListsFiles(file: string): boolean {
  return ONLY_LISTS.test(file);
}

export function selectsByGlob(file: string): boolean {
  return SELECTS_BY_GLOB.test(file);
}

/** The words of a script or settings file that could be paths. A shell variable becomes `*`. */
export function pathsInText(text: string): string[] {
  const plain = text.replace(VARIABLE, '*').replace(/\\+(?![nrt"']\W)/g, '/');
  const words = (plain.match(WORD) ?? []).map((word) => word.replace(/\.+$/, ''));
  const paths = words.filter(
    (word) => word.length < 300 && !word.startsWith('//') && (word.includes('/') || CODE_FILE_NAME.test(word)),
  );
  const others = [...plain.matchAll(QUOTED_WITH_SPACES), ...plain.matchAll(RUNS_A_FILE)].map((match) => match[1]!);
  return [...paths, ...others];
}

/** What a file that is not code names: a Dockerfile, a workflow, a shell script, HTML, a tool's settings. */
export function mentionsInText(text: string): Mention[] {
  const mentions = new Map<string, Mention>();
  for (const line of text.split('\n')) {
    if (!/[./]|node|bun|tsx/.test(line) || PROSE_VALUE.test(line)) continue;
    const selects =
      GLOB_AS_KEY.test(line) ||
      SELECTING_KEY.test(/^[\s"'-]*([\w:.-]*)/.exec(line)![1]!) ||
      /\b(\w+lint|prettier|biome|rimraf|rm)\s/.test(line);
    for (const path of pathsInText(line)) {
      const kind =
        !selects && (path.includes('*') ? CODE_FILE_NAME.test(path) : NAMES_A_FOLDER.test(line)) ? 'listing' : 'file';
      mentions.set(`${kind} ${path}`, { path, kind });
    }
  }
  return [...mentions.values()];
}

const IMPORT_LIKE = /(?:\bfrom|\bimport\s*\(?|\brequire\s*\()\s*['"]([^'"\n]{1,300})['"]/g;

/** What looks like an import, in text that we cannot parse. */
export function specifiersInText(text: string): string[] {
  return [...new Set([...text.matchAll(IMPORT_LIKE)].map((match) => match[1]!))];
}

/** The imports that MDX and VitePress pages really run. Those in code fences are prose. */
export function specifiersInPage(text: string): string[] {
  if (!/^\s*(import|export) /m.test(text)) return [];
  const statements = text.replace(/^[ \t>]*(`{3,}|~{3,})[^]*?^[ \t>]*\1/gm, '').match(/^\s*(import|export|\}) .*$/gm);
  return specifiersInText(statements?.join('\n') ?? '');
}
