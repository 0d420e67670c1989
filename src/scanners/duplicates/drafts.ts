import type { Draft, Place } from '../../model/finding.ts';
import { count, listOf } from '../../model/words.ts';
import type { Project } from '../../workspace/project.ts';
import type { Copy, Family } from './families.ts';
import { areIndependent, homeFinder, privateNames, type Home } from './home.ts';
import { isWholeFunctions, linesSaved } from './select.ts';

const placeOf = ({ file, line, endLine, symbol }: Copy): Place => ({ file, line, endLine, symbol });

function nameOf({ kind, symbol, file, line, endLine }: Copy): string {
  return kind !== 'block' && symbol ? `${symbol} (${file}:${line})` : `${file}:${line}-${endLine}`;
}

function whereTo({ keep, inPlace, folder }: Home, oneFile: boolean): string {
  if (oneFile) return 'in the same file';
  if (folder !== undefined) return `in a new module in ${folder === '' ? 'the root folder' : `${folder}/`}`;
  return inPlace ? `exported from ${keep.file}` : 'in a package or a provider module that all of them may import';
}

/** What varies between near copies, such as "get, post and 2 literal values". */
function variation({ names, values }: NonNullable<Family['near']>): string {
  const shown = [...names.slice(0, 6), ...(values > 0 ? [count(values, 'literal value')] : [])];
  return shown.length > 0 ? listOf(shown, 7) : 'a few steps';
}

function instruction(family: Family, home: Home, others: readonly Copy[]): string {
  const { keep, inPlace, exported } = home;
  const oneFile = others.every(({ file }) => file === keep.file);
  const rest = listOf(others.map(nameOf));
  if (!isWholeFunctions(family)) {
    const shared = keep.kind === 'block' && !keep.symbol ? 'piece of code' : 'function';
    const parameters = family.near ? `, with parameters for what differs (${variation(family.near)})` : '';
    return `Turn ${nameOf(keep)} into one shared ${shared} ${whereTo(home, oneFile)}${parameters}. Use it there and in place of ${rest}.`;
  }
  if (!inPlace)
    return `Keep ${nameOf(keep)}, put it ${whereTo(home, oneFile)}, and import it there and in place of ${rest}.`;
  const use = oneFile ? `call ${keep.symbol}` : `import ${keep.symbol} from ${keep.file}`;
  return `Keep ${nameOf(keep)}${exported || oneFile ? '' : ' and export it'}. Delete ${rest}, and ${use} instead.`;
}

function toDraft(family: Family, home: Home, unshared: readonly string[]): Draft {
  const { copies, near } = family;
  const { keep } = home;
  const others = copies.filter((copy) => copy !== keep);
  const [first, ...more] = others as [Copy, ...Copy[]];
  const lines = linesSaved(family);
  const subject =
    first.kind !== 'block' && first.symbol ? first.symbol : `The code at lines ${first.line}-${first.endLine}`;
  const originals = listOf([keep, ...more].map(nameOf), 3);
  const likeness = near
    ? `They are at least ${Math.floor(near.similarity * 100)}% alike, and differ in ${variation(near)}.`
    : 'They are the same code, apart from types, comments, layout and the names of their own variables.';
  const caution =
    unshared.length > 0 ? ` Each file has its own ${listOf(unshared)}: share that too, or pass it in.` : '';
  const mergeable = isWholeFunctions(family) && (home.inPlace || home.folder !== undefined) && unshared.length === 0;
  return {
    rule: near ? 'duplicates/similar' : 'duplicates/clone',
    ...placeOf(first),
    message: `${subject} ${near ? 'nearly repeats' : 'repeats'} ${originals}. Merging saves about ${count(lines, 'line')}.`,
    fix: instruction(family, home, others) + caution,
    identity: first.shape,
    related: [keep, ...more].map(placeOf),
    evidence: [`${copies.length} copies of about ${count(keep.codeLines, 'line')} of code each.`, likeness],
    lines,
    scale: others.length,
    remedy: mergeable
      ? { kind: 'merge-copies', keep: placeOf(keep), folder: home.inPlace ? undefined : home.folder }
      : undefined,
  };
}

/** Tying separate packages together pays only for a whole function or a long exact copy. */
function isWorthAPackage(family: Family): boolean {
  return isWholeFunctions(family) || (!family.near && linesSaved(family) >= 20);
}

/** One finding a family, placed at a copy that should go. */
export function duplicateDrafts(families: readonly Family[], project: Project): Draft[] {
  const homeOf = homeFinder(project);
  return families
    .filter((family) => isWorthAPackage(family) || !areIndependent(project, family.copies))
    .map((family) => toDraft(family, homeOf(family.copies), privateNames(project, family.copies)));
}
