import { compareText } from '../../model/collections.ts';
import { loadsAtOnce } from '../../workspace/imports/edges.ts';
import { folderOf, foldersUp, isWithin, joinPath } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import type { Copy } from './families.ts';

export interface Home {
  keep: Copy;
  /** Every other copy's file may import `keep` where it is, and that makes no cycle. */
  inPlace: boolean;
  exported: boolean;
  /** Where a new module would be open to all of them, if there is such a folder. */
  folder: string | undefined;
}

/** Where frameworks take every file for a route. */
const ROUTES = /(^|\/)(routes|pages|server\/api)(\/|$)/;

/** Code that a browser's bundle must not take in. */
const SERVER = /(^|\/)(server|backend)\/|\.server\./;

function dependsOn(project: Project, from: string, to: string): boolean {
  const [user, used] = [project.packageOf(from), project.packageOf(to)];
  if (user === used) return true;
  const fields = ['dependencies', 'devDependencies', 'peerDependencies'].map((field) => user?.manifest[field]);
  return fields.some((listed) => Object.hasOwn(Object(listed), used?.manifest.name ?? ''));
}

/** Whether each copy is in a package of its own, none of which depends on another. */
export function areIndependent(project: Project, copies: readonly Copy[]): boolean {
  return copies.every((a) => copies.every((b) => a === b || !dependsOn(project, a.file, b.file)));
}

function loadedBy(project: Project, start: string): Set<string> {
  const loaded = new Set([start]);
  for (const file of loaded) {
    for (const { to } of project.graph.edgesFrom(file).filter(loadsAtOnce)) loaded.add(to);
  }
  return loaded;
}

function isOpenTo(project: Project, users: readonly string[], file: string): boolean {
  const mayUse = (user: string): boolean =>
    project.mayImport(user, file) && dependsOn(project, user, file) && (SERVER.test(user) || !SERVER.test(file));
  return users.every((user) => user === file || mayUse(user));
}

/** A route, a page or a main file: loaded from outside, and by no other module. */
function isProgram(project: Project, file: string): boolean {
  return project.isEntry(file) && project.graph.edgesTo(file).every(({ from }) => project.roleOf(from) !== 'source');
}

function canStay(project: Project, users: readonly string[], file: string): boolean {
  const others = users.filter((user) => user !== file);
  if (others.length === 0) return true;
  // Importing a component's script or a program would run it, or is not possible at all.
  if (
    project.roleOf(file) !== 'source' ||
    isProgram(project, file) ||
    !/\.[cm]?[jt]sx?$/.test(file) ||
    !isOpenTo(project, others, file)
  )
    return false;
  const loaded = loadedBy(project, file);
  return others.every((user) => !loaded.has(user) || project.graph.edgesFrom(user).some(({ to }) => to === file));
}

/** The nearest folder that all users may import. One inside a layer is better than one that merely escapes them all. */
function sharedFolder(project: Project, users: readonly string[], folders: readonly string[]): string | undefined {
  const above = foldersUp(folderOf(users[0]!)).filter((folder) => users.every((user) => isWithin(user, folder)));
  const layered = users.every((user) => project.layerOf(user));
  const routed = users.some((user) => isProgram(project, user));
  const isLegal = (folder: string): boolean =>
    !(routed && ROUTES.test(folder)) && isOpenTo(project, users, joinPath(folder, 'shared.ts'));
  const isGood = (folder: string): boolean =>
    (!layered || project.layerOf(joinPath(folder, 'shared.ts')) !== undefined) && isLegal(folder);
  const nearest = [above[0]!, ...users.map(folderOf)].find(isGood);
  if (nearest !== undefined) return nearest;
  for (const parent of above) {
    const found = folders.find((folder) => isWithin(folder, parent) && isGood(folder));
    if (found !== undefined) return found;
  }
  return folders.find(isLegal) ?? above.find(isLegal);
}

/** What a name stands for in a file: the same text for two files exactly when it is the same thing. */
function meaningOf(project: Project, file: string, name: string): string {
  for (const { names, to, specifier } of project.graph.edgesFrom(file)) {
    const imported = names.find(({ local }) => local === name);
    if (!imported) continue;
    const origin = to === undefined ? undefined : project.graph.originOf(to, imported.name);
    return `${origin?.file ?? to ?? specifier} ${origin?.name ?? imported.name}`;
  }
  const { declarations = [], exports = [] } = project.modules.get(file) ?? {};
  const declared = declarations.find((declaration) => declaration.name === name);
  if (!declared) return name;
  const required = project.graph
    .edgesFrom(file)
    .find(({ kind, line }) => kind === 'require' && declared.line <= line && line <= declared.endLine);
  if (required) return `${required.to ?? required.specifier} ${name}`;
  return `${file} ${exports.find(({ local }) => local === name)?.name ?? name}`;
}

/** Names that all the copies use, but that do not stand for the same thing in each one's file. */
export function privateNames(project: Project, copies: readonly Copy[]): string[] {
  const shared = copies[0]!.outside.filter((name) => copies.every(({ outside }) => outside.includes(name)));
  return shared.filter((name) => new Set(copies.map(({ file }) => meaningOf(project, file, name))).size > 1);
}

/** Chooses the copy to keep: a live one, by preference exported and in a much-imported file. */
export function homeFinder(project: Project): (copies: readonly Copy[]) => Home {
  const sourceFiles = [...project.modules.values()].filter(({ role }) => role === 'source');
  const folders = [...new Set(sourceFiles.map(({ file }) => folderOf(file)))].toSorted(
    (a, b) => a.split('/').length - b.split('/').length || compareText(a, b),
  );
  const isExported = ({ file, symbol, kind }: Copy): boolean =>
    kind === 'top-level function' && Boolean(project.modules.get(file)?.exports.some(({ local }) => local === symbol));
  const isLive = ({ file, symbol, kind }: Copy): boolean =>
    project.isLive(file, kind === 'top-level function' ? symbol : undefined);

  return (copies) => {
    const users = [...new Set(copies.map(({ file }) => file))];
    const ordered = copies.toSorted(
      (a, b) =>
        Number(isLive(b)) - Number(isLive(a)) ||
        Number(isExported(b)) - Number(isExported(a)) ||
        project.graph.edgesTo(b.file).length - project.graph.edgesTo(a.file).length,
    );
    const staying = ordered.slice(0, 10).find(({ file }) => canStay(project, users, file));
    const keep = staying ?? ordered[0]!;
    const folder = sharedFolder(project, users, folders);
    return { keep, inPlace: staying !== undefined, exported: isExported(keep), folder };
  };
}
