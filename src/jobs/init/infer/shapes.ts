import { groupBy } from '../../../model/collections.ts';
import { literalGlob } from '../../../workspace/globs.ts';
import { folderOf, isWithin, joinPath, nameOf, withoutCodeExtension } from '../../../workspace/paths.ts';
import type { Project } from '../../../workspace/project.ts';
import { HOLDS_FEATURES, usualLayer } from './conventions.ts';
import { MAX_LAYERS } from './layer-order.ts';

/** A layer that a file would be in, and the glob that puts it there. */
export interface Placement {
  name: string;
  /** The repository's own word for it, such as `database` for `repo`. */
  word: string;
  glob: string;
}

/** How a repository's source files are laid out. */
export interface Shape {
  description: string;
  place(file: string): Placement | undefined;
  /** The folder whose subfolders may be domains. */
  features?: string;
}

const wholeFolder = (name: string, folder: string, word = name): Placement => ({
  name,
  word,
  glob: `${literalGlob(folder)}/**`,
});

/** The parts of a path below a folder. */
const below = (folder: string, file: string): string[] =>
  (folder === '' ? file : file.slice(folder.length + 1)).split('/');

/** The files in each subfolder of a folder. */
function subfoldersOf(folder: string, files: readonly string[]): Map<string, string[]> {
  const deeper = files.filter((file) => isWithin(file, folder) && below(folder, file).length > 1);
  return groupBy(deeper, (file) => below(folder, file)[0]!);
}

/** Goes down through `src/` and the like, as long as one folder holds nearly all of the code. */
function sourceRoot(files: readonly string[], folder = ''): string {
  for (const [name, inside] of subfoldersOf(folder, files)) {
    const conventional = /^(src|source)$/.test(name);
    const isPart = HOLDS_FEATURES.test(name) || (folder !== '' && usualLayer(name) !== undefined);
    const siblings = [...subfoldersOf(folder, files).keys()].some((other) => other !== name && usualLayer(other));
    const holdsMost = inside.length >= files.length * (conventional ? 0.6 : 0.85);
    if (holdsMost && !isPart && (conventional || !siblings || inside.length >= files.length * 0.97)) {
      return sourceRoot(inside, joinPath(folder, name));
    }
  }
  return folder;
}

function workspaces(project: Project, files: readonly string[]): Shape | undefined {
  const packageOf = (file: string): string => project.packageOf(file)?.dir ?? '';
  const members = groupBy(files, packageOf);
  const dirs = [...members.keys()].filter((dir) => dir !== '');
  if (dirs.length < 2 || (members.get('')?.length ?? 0) > files.length / 2) return undefined;
  const outermost = dirs.filter((dir) => !dirs.some((other) => other !== dir && isWithin(dir, other)));
  // Too many packages to order one by one are taken by their parent folders, as in apps/ and packages/.
  const many = outermost.length > MAX_LAYERS;
  const homes = [...new Set(outermost.map((dir) => (many && folderOf(dir)) || dir))].toSorted(
    (a, b) => b.length - a.length,
  );
  const names = groupBy(homes, nameOf);
  return {
    description: 'a workspace of packages',
    place(file) {
      const home = homes.find((dir) => isWithin(file, dir));
      return home === undefined
        ? undefined
        : wholeFolder(names.get(nameOf(home))!.length > 1 ? home : nameOf(home), home);
    },
  };
}

/** `service/x.ts`, `service.ts` and `user.service.ts` are all in the service layer. */
function layerWithin(folderGlob: string, [first = '', ...rest]: string[]): Placement | undefined {
  const word = rest.length > 0 ? first : withoutCodeExtension(first).replace(/^.*\./, '');
  const name = usualLayer(word);
  if (!name) return undefined;
  if (rest.length > 0) return { name, word, glob: joinPath(folderGlob, first, '**') };
  const suffix = first.lastIndexOf(`.${word}.`);
  return { name, word, glob: joinPath(folderGlob, suffix < 0 ? first : `*${first.slice(suffix)}`) };
}

/** Whether the subfolders of `folder` repeat the same layers, as `billing/service/` and `users/service/` do. */
function repeatsLayers(folder: string, files: readonly string[], least: number): boolean {
  const features = [...subfoldersOf(folder, files).values()];
  const layered = features.filter((inside) => {
    const layers = inside.flatMap((file) => layerWithin('', below(folder, file).slice(1))?.name ?? []);
    // A types.ts and a utils.ts among fifty other files are no layers.
    return new Set(layers).size >= 2 && layers.length >= inside.length / 3;
  });
  return layered.length >= Math.max(least, features.length * 0.6);
}

/** `model/` with `model.service.ts` and `model.types.ts` is a feature that happens to have a layer's name. */
function isFeature(name: string, files: readonly string[]): boolean {
  const own = files.map(nameOf).filter((file) => withoutCodeExtension(file).startsWith(`${name}.`));
  return new Set(own.flatMap((file) => layerWithin('', [file])?.name ?? [])).size >= 2;
}

function folders(project: Project, files: readonly string[]): Shape {
  const root = sourceRoot(files);
  const subfolders = subfoldersOf(root, files);
  const children = [...subfolders.keys()];
  const container = children.find((name) => HOLDS_FEATURES.test(name));
  const isCommon = (name: string): boolean => usualLayer(name) !== undefined || name === 'providers';
  const featureNames = children.filter((name) => !isCommon(name) || isFeature(name, subfolders.get(name)!));
  const uncommon = files.filter((file) => !isCommon(below(root, file)[0]!));
  const features = container ? joinPath(root, container) : repeatsLayers(root, uncommon, 2) ? root : undefined;
  const layered = features === root || (features !== undefined && repeatsLayers(features, files, 1));

  function place(file: string): Placement | undefined {
    if (!isWithin(file, root)) return undefined;
    const [first = '', ...rest] = below(root, file);
    if (rest.length === 0) return children.length < 2 ? layerWithin(literalGlob(root), [first]) : undefined;
    if (layered && (features === root ? featureNames.includes(first) : first === container)) {
      return layerWithin(joinPath(literalGlob(features), '*'), below(features, file).slice(1));
    }
    // Beside layered features, src/types/ belongs with their types/ folders.
    const name = layered && usualLayer(first) !== 'shared' ? (usualLayer(first) ?? first) : first;
    return wholeFolder(name, joinPath(root, first), first);
  }

  const isNext = [...project.tree.files.keys()].some((file) => file.startsWith('next.config.'));
  const isHexagonal =
    files.some((file) => /(^|\/)domain\//.test(file)) &&
    files.some((file) => /(^|\/)(application|ports|adapters)\//.test(file));
  const kind = isNext ? 'a Next.js application' : isHexagonal ? 'a hexagonal design' : 'layers as folders';
  const parts = layered ? ', repeated in each feature folder' : features ? ', with feature folders' : '';
  return { description: `${kind}${parts}`, place, features };
}

export function shapeOf(project: Project, files: readonly string[]): Shape {
  return workspaces(project, files) ?? folders(project, files);
}
