import { nameOf, withoutCodeExtension } from '../../workspace/paths.ts';
import type { Module } from '../../workspace/project.ts';
import { readTexts } from '../../workspace/tree.ts';
import type { Groundwork, Structure } from '../structure.ts';
import { isLibrary } from './entries.ts';
import type { Life } from './life.ts';
import type { Part } from './reach.ts';

const OFTEN_LOADED_BY_NAME =
  /(^|\/)(routes|pages|api|functions|plugins|commands|handlers|workers|jobs|tasks|locales?|i18n)\//;
const WORD = /[\p{L}\p{N}_@$./[\]-]+/gu;

/** The first document that names each file, by its name with an extension or by a path of two parts or more. */
async function namedInDocs({ tree, facts }: Groundwork, files: readonly string[]): Promise<Map<string, string>> {
  const docs = [...facts]
    .filter(([file, { role }]) => role === 'doc' && !/change(log|s)|history/i.test(file))
    .map(([file]) => file);
  const stems = new Set(files.map((file) => nameOf(withoutCodeExtension(file))));
  const found = new Map<string, string>();
  for (const [doc, text] of files.length > 0 ? await readTexts(tree, docs) : []) {
    if (![...stems].some((stem) => text.includes(stem) || text.includes(encodeURI(stem)))) continue;
    const words = [...new Set(text.match(WORD))].map((word) => `/${word.replace(/^[./[]+|[.\]]+$/g, '')}`);
    for (const file of files.filter((each) => !found.has(each))) {
      const name = nameOf(file);
      const ending = `/${withoutCodeExtension(file).split('/').slice(-2).join('/')}`;
      const byName =
        !name.startsWith('index.') &&
        (words.some((word) => word.endsWith(`/${name}`)) ||
          (/\s/.test(name) && [name, encodeURI(name)].some((each) => text.includes(each))));
      if (byName || (file.includes('/') && words.some((word) => withoutCodeExtension(word).endsWith(ending))))
        found.set(file, doc);
    }
  }
  return found;
}

function doubtAbout(
  { file, role, exports }: Module,
  structure: Structure,
  { facts }: Groundwork,
  loadsAnything: boolean,
): string | undefined {
  const { runsCode, opaque } = facts.get(file)!.code!;
  const owner = structure.packageOf(file);
  const isWhole = opaque || exports.some(({ name }) => name === 'default');
  if (role === 'script' || (runsCode && exports.length === 0))
    return 'It looks like a program that someone may run by hand.';
  if (owner && isLibrary(owner) && !('exports' in owner.manifest))
    return 'Its package has no "exports", so users may import it by path.';
  if (isWhole && OFTEN_LOADED_BY_NAME.test(file)) return 'Files in such a folder are often loaded by name.';
  return isWhole && loadsAnything && !/\.([jt]sx|vue|svelte|astro)$/.test(file)
    ? 'Live code imports a path that it computes.'
    : undefined;
}

/** Why a dead part is reported but never removed automatically. What a held file uses is held with it. */
export async function findHolds(
  deadFiles: readonly Module[],
  structure: Structure,
  groundwork: Groundwork,
  life: Life,
): Promise<Map<Part, string>> {
  const { reach } = life;
  const docs = await namedInDocs(
    groundwork,
    deadFiles.map(({ file }) => file),
  );
  const computing = [...groundwork.facts].filter(
    ([file, { role, mentions }]) =>
      role === 'source' &&
      life.isLive(file) &&
      mentions?.some(({ kind, path }) => kind === 'loading' && /^[*/]*(\.\w+)?$/.test(path)),
  );
  const packagesComputing = new Set(computing.map(([file]) => structure.packageOf(file)));
  const holds = new Map<Part, string>();
  const hold = (file: string, reason: string): void => {
    holds.set(reach.part('file', file), reason);
    const reached = reach.from(
      [reach.part('all', file)],
      (part) => !life.live.has(part) && (part.file === file || !holds.has(part)),
    );
    for (const part of reached) if (!holds.has(part)) holds.set(part, `${file} uses it, and that file stays.`);
  };
  for (const module of deadFiles) {
    const doc = docs.get(module.file);
    const reason = doc
      ? `${doc} names it.`
      : doubtAbout(module, structure, groundwork, packagesComputing.has(structure.packageOf(module.file)));
    if (reason) hold(module.file, reason);
  }
  for (const [file, { problem }] of groundwork.facts) if (problem) hold(file, problem);
  return holds;
}
