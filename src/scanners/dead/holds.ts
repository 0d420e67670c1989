import type { Module } from '../../workspace/project.ts';
import type { Groundwork, Structure } from '../structure.ts';
import { isLibrary } from './entries.ts';
import type { Life } from './life.ts';
import { findNamesakes } from './namesakes.ts';
import type { Part } from './reach.ts';

const OFTEN_LOADED_BY_NAME =
  /(^|\/)(routes|pages|api|functions|plugins|commands|handlers|workers|jobs|tasks|locales?|i18n)\//;

function doubtAbout(
  { file, role, exports }: Module,
  structure: Structure,
  { facts }: Groundwork,
  loadsAnything: boolean,
): string | undefined {
  const { runsCode, effects, opaque } = facts.get(file)!.code!;
  const owner = structure.packageOf(file);
  const isWhole = opaque || exports.some(({ name }) => name === 'default');
  if (role === 'script' || ((runsCode || (effects && !opaque)) && exports.length === 0))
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
  const namedBy = await findNamesakes(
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
  const readers = [...structure.modules.values()].filter(({ file, role }) => role !== 'test' && life.isLive(file));
  const readBy = new Map(
    deadFiles.length > 0 ? readers.flatMap(({ file }) => life.read(file).map((target) => [target, file] as const)) : [],
  );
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
    const [naming, reader] = [namedBy.get(module.file), readBy.get(module.file)];
    const reason =
      (naming && `${naming} names it.`) ??
      (reader && `${reader} reads its folder.`) ??
      doubtAbout(module, structure, groundwork, packagesComputing.has(structure.packageOf(module.file)));
    if (reason) hold(module.file, reason);
  }
  for (const [file, { problem }] of groundwork.facts) if (problem) hold(file, problem);
  return holds;
}
